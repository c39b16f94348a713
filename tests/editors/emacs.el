;;; Run by emacs.sh, in a copy of the example. The argument is the manual's page. -*- lexical-binding: t -*-
(with-temp-buffer
  (insert-file-contents (pop command-line-args-left))
  (re-search-forward "```elisp\n\\([^`]*\\)```")
  (eval (read (format "(progn %s)" (match-string 1))) t))

(defun expect (what condition)
  (with-timeout (60 (error "Failed: %s" what))
    (while (not (funcall condition)) (accept-process-output nil 0.05)))
  (message "ok  %s" what))

(defun marks ()
  (flymake-start)
  (mapcar (lambda (mark) (buffer-substring (flymake-diagnostic-beg mark) (flymake-diagnostic-end mark)))
          (flymake-diagnostics)))

(defconst before "𠮷田さんの😀メモから始める。")
(defconst leaves (concat "植物の葉は日光を遮るだけでなく、根から吸い上げた水分を蒸発させて周囲の熱を奪う。"
                         "すだれは日差しを受けると自らも熱くなって室内へ熱を放射するが、葉の表面は気温とほぼ同じ温度に保たれる。"))

(write-region (concat before leaves "\n") nil "new.tex")
(find-file "new.tex")
;; Eglot connects after a command, and batch mode runs none.
(run-hooks 'post-command-hook)
(expect "a copied passage is marked" (lambda () (equal (marks) (list leaves))))

(goto-char (+ (length before) 3))
(let (shown)
  (eglot-hover-eldoc-function (lambda (text &rest _) (setq shown text)))
  (expect "the hover shows the source" (lambda () (and shown (string-search "緑のカーテン" shown)))))

(save-window-excursion
  (xref-find-definitions "")
  (expect "go-to-definition opens the source at the passage"
          (lambda () (and (equal (buffer-name) "緑のカーテン.md") (looking-at "植物の葉")))))

(eglot-execute (eglot-current-server)
               (seq-find (lambda (action) (string-prefix-p "Mark as a quotation" (plist-get action :title)))
                         (eglot-code-actions (point))))
(eglot--signal-textDocument/didChange)
(expect "quoting and citing removes the mark" (lambda () (and (string-search "」" (buffer-string)) (not (marks)))))
(eglot-shutdown-all)
