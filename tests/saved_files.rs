//! Files as people save them give what the clean file gives.

use encoding_rs::{GBK, SHIFT_JIS};

use crate::support::{Folder, page};

const MARKUP: &str = "<!doctype html>\n<link rel=stylesheet href=a.css>\n<p id=p>日本</p>\n<script src=a.js></script>\n";
const SCRIPT: &str = "console.log(p.textContent, `中\n文`.length);\nconsole.log(getComputedStyle(p).width, getComputedStyle(p).height);\n";
const SHEETS: [(&str, &str); 2] = [
    ("a.css", "@import 'b.css';\n#p:not(.本) { width: 7px }\n"),
    ("b.css", "#p { height: 8px }\n"),
];
const PRINTED: &str = "日本 3\n7px 8px\n";

type Save = fn(&str) -> Vec<u8>;

const WAYS_TO_SAVE: [Save; 5] = [
    |text| text.into(),
    |text| format!("\u{feff}{text}").into(),
    |text| text.replace('\n', "\r\n").into(),
    |text| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    },
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

fn site(markup: &str, save: impl Fn(&str) -> Vec<u8>) -> Folder {
    let files = [("page.html", markup), ("a.js", SCRIPT)].into_iter().chain(SHEETS);
    files.fold(Folder::new(), |folder, (name, text)| folder.with(name, save(text)))
}

#[test]
fn byte_order_marks_and_line_endings_do_not_count() {
    for save in WAYS_TO_SAVE {
        let folder =
            site(&format!("{MARKUP}<input id=i autofocus onchange='console.log(i.value)'>"), save);
        let folder = folder
            .with("page.input", save("type 你好\npress Enter\n"))
            .with("page.out", save(&format!("{PRINTED}你好\n")));
        assert!(folder.run(&["test", "page.html"]).clean().ends_with("1 passed, 0 failed\n"));
        let folder = folder
            .with("main.mjs", save("import { a } from './other.mjs';\nconsole.log(a)"))
            .with("other.mjs", save("export const a = '中'\n"));
        assert_eq!(folder.run(&["main.mjs"]).clean(), "中\n");
        assert_eq!(folder.run(&["--node", "main.mjs"]).clean(), "中\n");
    }
}

#[test]
fn a_declared_encoding_holds_for_the_page_and_what_it_loads() {
    for (encoding, declaration) in [
        (GBK, "<meta charset=gb2312>"),
        (GBK, "<!-- <meta charset=big5> --><meta charset=nonsense><META CHARSET='GBK'>"),
        (SHIFT_JIS, "<meta http-equiv=Content-Type content='text/html; charset=Shift_JIS'>"),
    ] {
        let folder = site(&format!("{declaration}{MARKUP}"), |text| encoding.encode(text).0.into());
        assert_eq!(
            folder.run_page(&["--eval", "document.characterSet"]).clean(),
            format!("{PRINTED}{}\n", encoding.name())
        );
    }
    let folder = page(
        "<meta charset=utf-16><script src=a.js charset=gbk></script><script>console.log('文')</script>",
    );
    assert_eq!(
        folder.with("a.js", GBK.encode("console.log('中')").0).run_page(&[]).clean(),
        "中\n文\n"
    );
}

#[test]
fn names_may_be_in_upper_case_or_chinese_or_hold_spaces() {
    let folder = Folder::new()
        .with(
            "我的 页面/INDEX.HTM",
            "<BODY ONCLICK='console.log(a)'><P>a</P><SCRIPT SRC='脚本 1.JS'></SCRIPT>",
        )
        .with("我的 页面/脚本 1.JS", "var a = 1; console.log(0)")
        .with("我的 页面/INDEX.INPUT", "click P")
        .with("我的 页面/INDEX.OUT", "0\n1\n");
    assert!(folder.run(&["test", "."]).clean().ends_with("1 passed, 0 failed\n"));
    assert_eq!(folder.run(&["我的 页面/脚本 1.JS"]).clean(), "0\n");
}
