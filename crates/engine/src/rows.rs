//! An array with no holes and no special items is a plain row, which can be read with no script running.

use boa_engine::object::IndexPropertyValues as Row;
use boa_engine::{JsObject, JsValue, js_string};

use crate::objects::stored;

/// The array and its length, if it is a plain row.
pub(crate) fn as_row(value: &JsValue) -> Option<(JsObject, usize)> {
    let array = value.as_object().filter(JsObject::is_array)?;
    let length = stored(&array, &js_string!("length").into())?.value()?.as_number()? as usize;
    let count = match array.borrow().properties().index_property_values() {
        Row::DenseI32(row) => row.len(),
        Row::DenseF64(row) => row.len(),
        Row::DenseElement(row) => row.len(),
        Row::SparseElement(_) | Row::SparseProperty(_) => return None,
    };
    (count == length).then_some((array, length))
}

pub(crate) fn items(row: &JsObject, start: usize, most: usize) -> Vec<JsValue> {
    match row.borrow().properties().index_property_values() {
        Row::DenseI32(row) => row.skip(start).take(most).map(|&it| it.into()).collect(),
        Row::DenseF64(row) => row.skip(start).take(most).map(|&it| it.into()).collect(),
        Row::DenseElement(row) => row.skip(start).take(most).cloned().collect(),
        _ => Vec::new(),
    }
}
