//! <https://url.spec.whatwg.org/#interface-urlsearchparams>

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::builtins::iterable::create_iter_result_object;
use boa_engine::property::Attribute;
use boa_engine::{JsData, JsObject, JsResult, JsString, JsSymbol, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_engine::Key;
use url::{Url, form_urlencoded};

use crate::realm::webidl::{Call, Interface, Member, Outcome, ToJs, define, getter, method};

type Pairs = Vec<(String, String)>;

enum Store {
    Own(Pairs),
    QueryOf(Rc<RefCell<Url>>),
}

#[derive(Trace, Finalize, JsData)]
pub(crate) struct SearchParams(#[unsafe_ignore_trace] Store);

fn parse(query: &str) -> Pairs {
    form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

fn serialize(pairs: &Pairs) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

impl SearchParams {
    pub(crate) fn of(url: Rc<RefCell<Url>>) -> Self {
        Self(Store::QueryOf(url))
    }

    fn read<T>(&self, read: impl FnOnce(&Pairs) -> T) -> T {
        match &self.0 {
            Store::Own(pairs) => read(pairs),
            Store::QueryOf(url) => read(&parse(url.borrow().query().unwrap_or_default())),
        }
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Pairs)) {
        match &mut self.0 {
            Store::Own(pairs) => edit(pairs),
            Store::QueryOf(url) => {
                let mut pairs = parse(url.borrow().query().unwrap_or_default());
                edit(&mut pairs);
                url.borrow_mut()
                    .set_query((!pairs.is_empty()).then(|| serialize(&pairs)).as_deref());
            }
        }
    }
}

pub(crate) static URL_SEARCH_PARAMS: Interface = Interface::new("URLSearchParams", &[MEMBERS])
    .constructor(0, |c| {
        let pairs = initial_pairs(c)?;
        c.construct(SearchParams(Store::Own(pairs))).map(Into::into)
    })
    .finish(|scope, prototype| {
        let entries = prototype.get(Key("entries"), scope.js)?;
        define(
            prototype,
            JsSymbol::iterator(),
            entries,
            Attribute::WRITABLE | Attribute::CONFIGURABLE,
        );
        Ok(())
    });

const MEMBERS: &[Member] = &[
    getter("size", |c| read(c, Vec::len)),
    method("get", 1, |c| {
        let name = c.string(0)?;
        read(c, |pairs| pairs.iter().find(|it| it.0 == name).map(|it| it.1.clone()))
    }),
    method("getAll", 1, |c| {
        let name = c.string(0)?;
        read(c, |pairs| {
            Vec::from_iter(pairs.iter().filter(|it| it.0 == name).map(|it| it.1.clone()))
        })
    }),
    method("has", 1, |c| {
        let is_meant = name_and_optional_value(c)?;
        read(c, |pairs| pairs.iter().any(is_meant))
    }),
    method("delete", 1, |c| {
        let is_meant = name_and_optional_value(c)?;
        edit(c, |pairs| pairs.retain(|pair| !is_meant(pair)))
    }),
    method("append", 2, |c| {
        let pair = (c.string(0)?, c.string(1)?);
        edit(c, |pairs| pairs.push(pair))
    }),
    method("set", 2, |c| {
        let (name, value) = (c.string(0)?, c.string(1)?);
        edit(c, |pairs| {
            let place = pairs.iter().position(|it| it.0 == name).unwrap_or(pairs.len());
            pairs.retain(|it| it.0 != name);
            pairs.insert(place, (name, value));
        })
    }),
    method("sort", 0, |c| {
        edit(c, |pairs| pairs.sort_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16())))
    }),
    method("toString", 0, |c| read(c, serialize)),
    method("entries", 0, iterate),
    method("keys", 0, iterate),
    method("values", 0, iterate),
    method("forEach", 1, |c| {
        let (params, callback) = (c.this::<SearchParams>()?, c.function(0)?);
        for index in 0.. {
            let Some((name, value)) = pair_at(&params, index) else { break };
            callback.call(&c.arg(1), &[value.into(), name.into(), c.this.clone()], c.js)?;
        }
        c.ret(())
    }),
];

fn read<T: ToJs>(c: &mut Call, read: impl FnOnce(&Pairs) -> T) -> Outcome {
    c.with(|params: &mut SearchParams| params.read(read))
}

fn edit(c: &mut Call, edit: impl FnOnce(&mut Pairs)) -> Outcome {
    c.with(|params: &mut SearchParams| params.edit(edit))
}

fn name_and_optional_value(c: &mut Call) -> JsResult<impl Fn(&(String, String)) -> bool + use<>> {
    let (name, value) = (c.string(0)?, c.optional_string(1)?);
    Ok(move |pair: &(String, String)| {
        pair.0 == name && value.as_ref().is_none_or(|it| *it == pair.1)
    })
}

fn initial_pairs(c: &mut Call) -> JsResult<Pairs> {
    let init = c.arg(0);
    let Some(object) = init.as_object() else {
        let query = c.optional_string(0)?.unwrap_or_default();
        return Ok(parse(query.strip_prefix('?').unwrap_or(&query)));
    };
    let mut pairs = Pairs::new();
    if object.has_property(JsSymbol::iterator(), c.js)? {
        for pair in c.sequence_of(&init)? {
            let pair = <[String; 2]>::try_from(c.strings_of(&pair)?);
            pairs.push(pair.map_err(|_| c.error("each pair must have two items"))?.into());
        }
        return Ok(pairs);
    }
    for key in object.own_property_keys(c.js)? {
        if object.borrow().properties().get(&key).is_none_or(|it| it.enumerable() == Some(true)) {
            let value = object.get(key.clone(), c.js)?;
            pairs.push((c.string_of(&key.into())?, c.string_of(&value)?));
        }
    }
    Ok(pairs)
}

fn pair_at(params: &JsObject<SearchParams>, index: usize) -> Option<(JsString, JsString)> {
    params
        .borrow()
        .data()
        .read(|pairs| pairs.get(index).map(|it| (it.0.as_str().into(), it.1.as_str().into())))
}

#[derive(Trace, Finalize, JsData)]
struct Cursor {
    params: JsObject<SearchParams>,
    /// The method that made it.
    kind: &'static str,
    index: usize,
}

fn iterate(c: &mut Call) -> Outcome {
    let cursor = Cursor { params: c.this()?, kind: c.member, index: 0 };
    Ok(c.create(&ITERATOR, cursor).into())
}

static ITERATOR: Interface = Interface::new(
    "URLSearchParams Iterator",
    &[&[method("next", 0, next)]],
)
.finish(|scope, prototype| {
    prototype
        .set_prototype(scope.js.intrinsics().objects().iterator_prototypes().array().prototype());
    Ok(())
});

fn next(c: &mut Call) -> Outcome {
    let cursor = c.this::<Cursor>()?;
    let pair = pair_at(&cursor.borrow().data().params, cursor.borrow().data().index);
    cursor.borrow_mut().data_mut().index += usize::from(pair.is_some());
    let kind = cursor.borrow().data().kind;
    let value = match pair {
        None => return Ok(create_iter_result_object(JsValue::undefined(), true, c.js)),
        Some((name, _)) if kind == "keys" => name.into(),
        Some((_, value)) if kind == "values" => value.into(),
        Some((name, value)) => c.ret(vec![name, value])?,
    };
    Ok(create_iter_result_object(value, false, c.js))
}
