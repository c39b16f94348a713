import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from tenkyo import cli, wording

TIDES = (
    "Harbour pilots in the northern estuary record the height of each spring tide on a brass gauge "
    "beside the lock. Their ledgers show that dredging the eastern channel delayed high water by eleven "
    "minutes. Silt carried down from the chalk uplands refills that channel within about nine winters."
)
# Six honest answers to one question.
ESSAYS = {
    "aoki": "私の町の図書館は駅前の古いビルの三階にある。"
    "窓際の席からは貨物列車が見え、受験のころは毎晩そこで英単語を覚えた。"
    "司書の女性は返却が遅れても叱らず、代わりに短編集を一冊勧めてくれた。"
    "閉館の音楽が流れると、自転車で坂を下って帰った。"
    "来年の春にビルは取り壊され、蔵書は市役所の隣へ移るという。",
    "baba": "図書館は本を借りる場所というより、夏の避難所だと思う。"
    "実家には冷房がなく、弟を連れて開館と同時に駆け込んだ。"
    "弟は恐竜の図鑑ばかり眺め、私は宿題の絵日記をまとめて書いた。昼には中庭のベンチで握り飯を食べた。",
    "chiba": "電子書籍が広まれば図書館は要らなくなるという意見がある。"
    "しかし郷土の古地図や議会の記録は、どの出版社も電子化しない。"
    "採算の合わない資料を百年先まで残すことが公共の役割だろう。"
    "予算を貸出冊数だけで決めるのは間違っている。",
    "doi": "祖父は目が悪くなってから、図書館の朗読サービスを利用している。"
    "毎週火曜にボランティアが新聞の俳句欄を読み上げてくれる。"
    "自分の句が載った日には、赤飯を炊いて祝った。本を読めない人にも図書館は開かれているのだと知った。",
    "endo": "大学の図書館で週に二回アルバイトをしている。"
    "仕事の大半は、違う棚に戻された本を探し出すことだ。"
    "試験前には荷物だけで席を取る学生が増え、苦情が絶えない。"
    "予約の仕組みを導入すれば、揉め事は減るはずだ。",
    "fujii": "離島で育った私にとって、図書館とは月に一度フェリーで来る青いバスだった。"
    "港に着くと子どもたちが列を作り、十冊ずつ選んだ。"
    "台風で欠航した月は、同じ冒険小説を三回読み返した。あのバスは今も走っているだろうか。",
}
# The first of them, reworded.
REWRITE = (
    "僕の町の図書館は、駅前にある古いビルの三階だ。"
    "窓際の座席からは貨物列車が見えて、受験の時期は毎晩そこで英単語を暗記した。"
    "司書さんは返却が遅れても怒らず、代わりに短編集を一冊薦めてくれた。"
    "閉館の音楽が鳴ると、自転車で坂を下りて帰宅した。"
    "来年の春にはビルが取り壊され、蔵書は市役所の隣に移るそうだ。"
)


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty current folder, with its own cache, in English and without colour."""
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("TENKYO_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("TENKYO_LANGUAGE", "en")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    yield folder
    wording.use_language("en")


@pytest.fixture
def write():
    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def tenkyo(capsysbinary):
    def run(*words):
        status = cli.run(words)
        out, err = capsysbinary.readouterr()
        return Outcome(status, out.decode(), err.decode())

    return run


@pytest.fixture
def tides():
    return TIDES


@pytest.fixture
def copied(write):
    """A draft whose third line is its only source's text."""
    write("references/tides.txt", f"Notes on the port\n\n{TIDES}\n")
    return write("draft.md", f"My aunt keeps bees on her roof 𠮷.\r\n\r\n{TIDES}\r\n")


@pytest.fixture
def essays(write):
    """An honest class."""
    for student, text in ESSAYS.items():
        write(f"class/{student}.txt", text)
    return ESSAYS


@pytest.fixture
def rewrite():
    return REWRITE
