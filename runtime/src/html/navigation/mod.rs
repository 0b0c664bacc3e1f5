//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html>

pub(crate) mod history;
pub(crate) mod location;
pub(crate) mod navigable;
pub(crate) mod navigate;
pub(crate) mod timing;
