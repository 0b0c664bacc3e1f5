//! `console.table`.

use boa_engine::{JsResult, JsValue};
use indexmap::IndexSet;

use crate::html::scripting::inspect::{enumerable_data, inspect_on_one_line};
use crate::realm::webidl::Call;

const INDEX: &str = "(index)";
const VALUE: &str = "Value";

/// `None` if the argument has no rows.
pub(crate) fn render(c: &mut Call) -> JsResult<Option<String>> {
    let data = c.arg(0).as_object().map(|object| enumerable_data(&object)).unwrap_or_default();
    let wanted =
        Some(c.arg(1)).filter(JsValue::is_object).map(|it| c.strings_of(&it)).transpose()?;
    let mut rows = Vec::new();
    for (key, value) in data {
        let cells =
            value.as_object().map_or(vec![(VALUE.to_owned(), value)], |it| enumerable_data(&it));
        let cells = cells.into_iter().map(|(name, value)| (name, inspect_on_one_line(c, &value)));
        rows.push([(INDEX.to_owned(), key)].into_iter().chain(cells).collect::<Vec<_>>());
    }
    if rows.is_empty() {
        return Ok(None);
    }
    let found = || rows.iter().flatten().map(|cell| cell.0.clone()).collect();
    let columns: IndexSet<_> =
        [INDEX.to_owned()].into_iter().chain(wanted.unwrap_or_else(found)).collect();

    let mut grid = vec![columns.iter().map(String::as_str).collect::<Vec<_>>()];
    for row in &rows {
        let cell = |column| row.iter().find(|cell| cell.0 == column).map_or("", |cell| &cell.1);
        grid.push(columns.iter().map(String::as_str).map(cell).collect());
    }
    let width =
        |column: usize| grid.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..columns.len()).map(width).collect();
    let rule = |[left, middle, right]: [&str; 3]| {
        [left, &Vec::from_iter(widths.iter().map(|it| "─".repeat(it + 2))).join(middle), right]
            .concat()
    };
    let line = |row: &Vec<&str>| {
        let pad = |(cell, width): (&&str, &usize)| {
            format!("│ {cell}{} ", " ".repeat(width - cell.chars().count()))
        };
        row.iter().zip(&widths).map(pad).collect::<String>() + "│"
    };
    let head = [rule(["┌", "┬", "┐"]), line(&grid[0]), rule(["├", "┼", "┤"])];
    let lines = head.into_iter().chain(grid[1..].iter().map(line)).chain([rule(["└", "┴", "┘"])]);
    Ok(Some(Vec::from_iter(lines).join("\n")))
}
