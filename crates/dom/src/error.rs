/// A `DOMException` to be thrown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DomError {
    /// One of Web IDL's error names, such as `NotFoundError`.
    pub name: &'static str,
    pub message: String,
}

impl DomError {
    pub fn new(name: &'static str, message: impl Into<String>) -> Self {
        Self { name, message: message.into() }
    }
}
