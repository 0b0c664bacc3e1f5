//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#autofill-processing-model>

use crate::html::elements::reflect::set_string;
use crate::realm::webidl::{Member, attribute};

const FIELDS: &str = "name honorific-prefix given-name additional-name family-name honorific-suffix nickname \
    organization-title username new-password current-password one-time-code organization street-address \
    address-line1 address-line2 address-line3 address-level4 address-level3 address-level2 address-level1 \
    country country-name postal-code cc-name cc-given-name cc-additional-name cc-family-name cc-number cc-exp \
    cc-exp-month cc-exp-year cc-csc cc-type transaction-currency transaction-amount language bday bday-day \
    bday-month bday-year sex url photo";

const CONTACT_FIELDS: &str = "tel tel-country-code tel-national tel-area-code tel-local tel-local-prefix \
    tel-local-suffix tel-extension email impp";

pub(super) const AUTOCOMPLETE: Member = attribute(
    "autocomplete",
    |c| {
        c.read(|dom, node| {
            let text = dom.attribute(node, "autocomplete").unwrap_or_default().to_ascii_lowercase();
            let tokens: Vec<_> = text.split_ascii_whitespace().collect();
            let is_valid = match tokens[..] {
                ["on" | "off"] => dom.input_type(node) != "hidden",
                ["webauthn"] => true,
                _ => names_a_field(&tokens),
            };
            if is_valid { tokens.join(" ") } else { String::new() }
        })
    },
    set_string,
);

fn names_a_field(tokens: &[&str]) -> bool {
    let mut tokens = tokens.iter().copied().rev().peekable();
    let mut take =
        |words: &str| tokens.next_if(|it| words.split(' ').any(|word| word == *it)).is_some();
    take("webauthn");
    if take(CONTACT_FIELDS) {
        take("home work mobile fax pager");
    } else if !take(FIELDS) {
        return false;
    }
    take("shipping billing");
    tokens.next_if(|it| it.starts_with("section-"));
    tokens.next().is_none()
}
