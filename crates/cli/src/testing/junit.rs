//! The file that `--junit` writes.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::case::Outcome;
use super::verdict::Verdict;
use crate::terminal::as_plain_text;

/// XML has no way to write these characters, even escaped.
fn legal(text: &str) -> String {
    as_plain_text(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

pub(super) fn as_xml(outcomes: &[Outcome]) -> io::Result<Vec<u8>> {
    let failures =
        outcomes.iter().filter(|it| matches!(it.verdict, Verdict::Failed { .. })).count();
    let (tests, failures) = (outcomes.len().to_string(), failures.to_string());
    let totals = [("name", "jsloop"), ("tests", &*tests), ("failures", &*failures)];
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals);
        suite
            .write_inner_content(|xml| outcomes.iter().try_for_each(|it| write_case(xml, it)))
            .map(drop)
    })?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

fn write_case(xml: &mut Writer<Vec<u8>>, outcome: &Outcome) -> io::Result<()> {
    let (name, time) =
        (legal(&outcome.page.to_string_lossy()), format!("{:.3}", outcome.time.as_secs_f64()));
    let case = xml.create_element("testcase").with_attributes([
        ("classname", "jsloop"),
        ("name", &*name),
        ("time", &*time),
    ]);
    match &outcome.verdict {
        Verdict::Failed { reason, details } => case.write_inner_content(|xml| {
            let failure =
                xml.create_element("failure").with_attribute(("message", &*legal(reason)));
            failure.write_text_content(BytesText::new(&legal(details))).map(drop)
        }),
        _ => case.write_empty(),
    }
    .map(drop)
}
