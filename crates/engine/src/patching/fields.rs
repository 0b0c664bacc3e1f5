//! Boa lends some of its fields only to be read.

use std::ptr;

/// The field that `read` lends, to be replaced by another that Boa has made.
#[allow(unsafe_code)]
pub(crate) fn field_mut<Whole, Field>(whole: &mut Whole, read: fn(&Whole) -> &Field) -> &mut Field {
    let (field, whole) = (ptr::from_ref(read(whole)), ptr::from_mut(whole));
    let offset = field.addr().wrapping_sub(whole.addr());
    assert!(offset <= size_of::<Whole>() - size_of::<Field>(), "it is a field");
    // SAFETY: a `Field` lies at this offset within the whole, to all of which we have the only
    // reference. The pointer comes from that reference, and the result borrows from it.
    unsafe { &mut *whole.byte_add(offset).cast() }
}
