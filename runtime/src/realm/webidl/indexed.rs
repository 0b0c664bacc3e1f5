//! The indexed properties of a list whose interface is written in JavaScript.
//!
//! <https://webidl.spec.whatwg.org/#idl-indexed-properties>

use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_engine::Key;

use super::classes::length_of;
use super::legacy::LegacyObject;
use super::states::wrap_state;
use crate::agent::Scope;

/// The methods by which a class has them.
pub(super) const ITEM: &str = "_item";
const SET_ITEM: &str = "_setItem";

/// As much of a list as one operation needs. It is read beforehand, because script can throw.
pub(super) struct Glimpse {
    state: JsObject,
    length: usize,
    item: Option<JsValue>,
}

impl Glimpse {
    pub(super) fn new(state: JsObject) -> Self {
        Self { state, length: 0, item: None }
    }

    pub(super) fn with_length(self, scope: &mut Scope) -> JsResult<Self> {
        Ok(Self { length: length_of(scope, &self.state)?, ..self })
    }

    pub(super) fn with_item(self, scope: &mut Scope, index: u32) -> JsResult<Self> {
        let get = self.state.get(Key(ITEM), scope.js)?.to_object(scope.js)?;
        let item = get.call(&self.state.clone().into(), &[index.into()], scope.js)?;
        let item = Some(wrap_state(scope, item)?).filter(|item| !item.is_undefined());
        Ok(Self { item, ..self })
    }
}

impl LegacyObject for Glimpse {
    fn length(&self, _: &Scope) -> usize {
        self.length
    }

    fn item(&self, _: &mut Scope, _index: usize) -> Option<JsValue> {
        self.item.clone()
    }

    fn is_indexed(&self) -> bool {
        true
    }

    fn set_item(&self, scope: &mut Scope, index: u32, value: &JsValue) -> JsResult<bool> {
        let Some(set) = self.state.get(Key(SET_ITEM), scope.js)?.as_callable() else {
            return Ok(false);
        };
        set.call(&self.state.clone().into(), &[index.into(), value.clone()], scope.js)?;
        Ok(true)
    }
}
