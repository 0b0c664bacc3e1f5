//! `document.cookie`.

use crate::agent::Scope;
use crate::realm::fetching::date_the_wallet;

pub(crate) fn cookies(scope: &Scope) -> String {
    date_the_wallet(scope);
    scope.realm.access().cookies_for_script()
}

pub(crate) fn set_cookie(scope: &Scope, text: &str) {
    date_the_wallet(scope);
    scope.realm.access().set_cookie_from_script(text);
}
