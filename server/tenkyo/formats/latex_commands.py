"""What LaTeX's common commands and environments do to the prose around them."""

import re
from typing import Literal

Role = Literal[
    "silent", "word", "break", "space", "heading", "passage", "note", "quote", "link", "verbatim",
    "definition", "include", "bibliography", "title", "author", "item", "begin", "end", "cite", "stop",
    "false",
]  # fmt: skip

# A name, and after a colon how many braced arguments are not prose. Any further argument is.
_COMMANDS: dict[Role, str] = {
    "silent": """
        label:1 index:1 nocite:1 hspace:1 vspace:1 phantom:1 hphantom:1 vphantom:1 color:1 textcolor:1
        colorbox:1 fcolorbox:2 raisebox:1 scalebox:1 resizebox:2 rotatebox:1 parbox:1 foreignlanguage:1
        selectlanguage:1 fontsize:2 fontfamily:1 setcounter:2 addtocounter:2 stepcounter:1 refstepcounter:1
        newcounter:1 setlength:2 addtolength:2 settowidth:2 newlength:1 pagestyle:1 thispagestyle:1
        pagenumbering:1 markboth:2 markright:1 addcontentsline:3 addtocontents:2 todo:1 marginpar:1
        thanks:1 bibliographystyle:1 citestyle:1 setcitestyle:1 usepackage:1 documentclass:1
        documentstyle:1 graphicspath:1 hypersetup:1 captionsetup:1 lstset:1 rule:2 linespread:1 deleted:1
        hyperref hyperlink:1 hypertarget:1 enlargethispage:1 newtheorem:2 affiref:1 inst:1 footnotemark
        bf it rm sf tt sc sl em gt mc dg bfseries itshape rmfamily sffamily ttfamily scshape upshape
        mdseries gtfamily mcfamily normalfont selectfont boldmath tiny scriptsize footnotesize small
        normalsize large Large LARGE huge Huge centering raggedright raggedleft noindent indent protect
        relax leavevmode unskip ignorespaces xspace nobreak allowbreak linebreak nolinebreak pagebreak
        nopagebreak break sloppy smallskip medskip bigskip makeatletter makeatother inhibitglue fi else
        textbf textit textrm textsf textsc textsl textgt textmc emph underline uline mbox hbox fbox makebox
        framebox text kenten Bem Jem Bbf BPGS BPG JVOL BVOL BNUM""",
    "word": """
        ref:1 eqref:1 pageref:1 autoref:1 cref:1 Cref:1 ensuremath:1 includegraphics:1 epsfile:1 epsfbox:1
        epsfig:1 SI:2 qty:2 si:1 unit:1 ce:1 UTF:1 UTFC:1 CID:1 gls:1 lipsum textsuperscript:1""",
    "break": """
        par maketitle tableofcontents listoffigures listoftables newpage clearpage cleardoublepage appendix
        frontmatter mainmatter backmatter printbibliography printindex acknowledgment date:1 keywords:1
        jkeywords:1 ekeywords:1 keyword:1 affiliation:1 institute:1 address:1 email:1 lstinputlisting:1
        verbatiminput:1 inputminted:2 includepdf:1 includeonly:1 hline toprule midrule bottomrule""",
    "space": "quad qquad newline hfill hfil enspace space newblock and BBACOMMA",
    "heading": "part chapter section subsection subsubsection paragraph subparagraph frametitle",
    "passage": "caption ecaption hangcaption subcaption captionof:1 abstract jabstract eabstract",
    "note": "footnote footnotetext endnote sidenote",
    "quote": "enquote textquote blockquote say",
    "link": "url path nolinkurl doi href",
    "verbatim": "verb lstinline mintinline:1",
    "definition": """
        def gdef edef let newcommand renewcommand providecommand DeclareRobustCommand DeclareMathOperator
        newenvironment renewenvironment NewDocumentCommand RenewDocumentCommand DeclareCiteCommand""",
    "include": "input include subfile subfileinclude import:1 subimport:1",
    "bibliography": "bibliography addbibresource addglobalbib",
    "title": "title jtitle etitle",
    "author": "author jauthor eauthor",
    "item": "item",
    "begin": "begin",
    "end": "end",
    "stop": "endinput",
    "false": "iffalse if",
}
COMMANDS: dict[str, tuple[Role, int]] = {
    name: (role, int(count or 0))
    for role, names in _COMMANDS.items()
    for name, _, count in (spelling.partition(":") for spelling in names.split())
}

# The capitalised names are those of the APA-like styles that Japanese journals use.
CHARACTERS = {
    "ldots": "…", "dots": "…", "textellipsis": "…", "textendash": "–", "textemdash": "—", "slash": "/",
    "ss": "ß", "o": "ø", "O": "Ø", "ae": "æ", "oe": "œ", "aa": "å", "l": "ł", "L": "Ł", "i": "ı", "S": "§",
    "textquotedblleft": "“", "textquotedblright": "”", "textquoteright": "’", "textquotesingle": "'",
    "textpercent": "%", "textbackslash": "\\", "textunderscore": "_", "textasciitilde": "~",
    "textasciicircum": "^",
    "BBOQ": "“", "BBCQ": "”", "JBOQ": "“", "JBCQ": "”", "BBOP": "(", "BBCP": ")", "BBA": "&", "JBA": ",",
}  # fmt: skip
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u0306\u030c\u030b\u0327\u030a\u0328"
ACCENTS = dict(zip("`'^~=.\"uvHcrk", _COMBINING, strict=True))

# Packages and writers coin their own, so citation commands are known by the shape of their names.
CITE = re.compile(
    r"(?!no|ex|re|[eE]licit)[A-Za-z]*[cC]ite(?!authoryear|name|text|form|left|right|punct|mid)[A-Za-z]*"
)
NARRATIVE_CITE = re.compile(r"(?i:cite(?:t|alt|author)|textcites?|newcite|citeasnoun)|[a-z]*cite[AB]")

VERBATIM = "verbatim|Verbatim|lstlisting|minted|comment|alltt|filecontents|CCSXML"
NOT_PROSE = frozenset(
    """equation eqnarray align alignat flalign gather multline displaymath dmath IEEEeqnarray array split
    cases aligned matrix pmatrix bmatrix table sidewaystable wraptable tabular tabularx tabulary longtable
    supertabular tblr tabbing figure sidewaysfigure wrapfigure subfigure picture tikzpicture pspicture forest
    dependency avm algorithm algorithmic listing titlepage keyword keywords jkeyword ekeyword IEEEkeywords
    biography IEEEbiography""".split()  # noqa: SIM905
)
QUOTATIONS = frozenset({"quote", "quotation", "verse", "displayquote", "displaycquote", "quoting"})
LISTS = frozenset({"itemize", "enumerate", "description", "list"})
