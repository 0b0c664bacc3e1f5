//! <https://html.spec.whatwg.org/multipage/browsers.html#sandboxing>

use crate::agent::Scope;
use crate::html::documents::document::Document;
use crate::html::scripting::csp::enforced_policies;
use crate::outside::source::Source;

/// What a keyword of the `sandbox` attribute gives back.
#[derive(Clone, Copy)]
pub(crate) enum Permission {
    Forms,
    Modals,
    Popups,
    PopupsToEscape,
    SameOrigin,
    Scripts,
    TopNavigation,
    TopNavigationByUser,
}

/// The first are in the order of [`Permission`]. The rest are for what no page can do here.
pub(crate) const KEYWORDS: &str = "allow-forms allow-modals allow-popups allow-popups-to-escape-sandbox \
    allow-same-origin allow-scripts allow-top-navigation allow-top-navigation-by-user-activation \
    allow-downloads allow-orientation-lock allow-pointer-lock allow-presentation \
    allow-storage-access-by-user-activation allow-top-navigation-to-custom-protocols";

/// A bit for each permission that is withheld. `None` is no sandbox at all.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sandbox(Option<u16>);

impl Sandbox {
    /// <https://html.spec.whatwg.org/multipage/browsers.html#parse-a-sandboxing-directive>
    pub(crate) fn parse(attribute: Option<&str>) -> Self {
        let withheld = |given: &str| {
            let is_given =
                |keyword| given.split_ascii_whitespace().any(|it| it.eq_ignore_ascii_case(keyword));
            let bits = KEYWORDS.split_ascii_whitespace().enumerate();
            bits.map(|(bit, keyword)| u16::from(!is_given(keyword)) << bit).sum()
        };
        Self(attribute.map(withheld))
    }

    /// <https://html.spec.whatwg.org/multipage/browsers.html#csp-derived-sandboxing-flags>
    pub(crate) fn asked_for_by(source: &Source) -> Self {
        let policies = enforced_policies(&source.headers, &source.url);
        policies.iter().map(|it| Self::parse(it.value_of("sandbox"))).fold(Self(None), Self::and)
    }

    pub(crate) fn of(scope: &Scope) -> Self {
        Document::of(scope).sandbox
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0.into_iter().chain(other.0).reduce(|first, second| first | second))
    }

    pub(crate) fn is_on(self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn allows(self, permission: Permission) -> bool {
        self.0.is_none_or(|withheld| withheld & (1 << permission as u16) == 0)
    }
}

/// If the document's sandbox withholds the permission, the user is told what did not happen.
pub(crate) fn is_permitted(scope: &Scope, permission: Permission, what: &str) -> bool {
    let is_permitted = Sandbox::of(scope).allows(permission);
    if !is_permitted {
        let keyword =
            KEYWORDS.split_ascii_whitespace().nth(permission as usize).unwrap_or_default();
        scope.note_once(&format!("did not {what}: the iframe's sandbox lacks {keyword}"));
    }
    is_permitted
}
