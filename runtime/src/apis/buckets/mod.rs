//! What Web Locks and IndexedDB are built on: a realm's use of its origin's locks and records.

mod records;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use boa_engine::{JsObject, JsResult, JsString, JsValue};
use jsloop_event_loop::TaskSource;

use super::messaging::links::{close_link, listen, post_letter_to};
use super::messaging::message::Message;
use crate::agent::Scope;
use crate::agent::answers::queue_answer;
use crate::agent::trace::Name;
use crate::html::hooks::Hooks;
use crate::html::scripting::steps::{run_steps, task_source_argument};
use crate::outside::buckets::locks::{Lock, LockId, News};
use crate::outside::buckets::{Bucket, Client, ClientId, Units};
use crate::outside::links::{Content, Link};
use crate::outside::lock;
use crate::outside::portable::Portable;
use crate::realm::api::Api;
use crate::realm::webidl::{Call, Member, Outcome, ToJs, method};

pub(crate) static API: Api = Api { host: &[LOCKS_HOST, records::HOST], ..Api::NONE };

const LOCKS_HOST: &[Member] = &[
    method("hasBucket", 0, |c| c.ret(!c.realm.access().origin.is_opaque() && !c.realm.is_closed())),
    method("requestLock", 4, request_lock),
    method("releaseLock", 1, |c| {
        let id = c.double(0)? as LockId;
        c.state::<Listeners>().0.remove(&id);
        change_bucket(c, |bucket| bucket.release(id));
        c.ret(())
    }),
    method("isLockAvailable", 2, |c| {
        let (name, is_exclusive) = (units_argument(c, 0)?, c.boolean(1));
        Ok(change_bucket(c, |bucket| bucket.locks.is_available(&name, is_exclusive)).into())
    }),
    method("tellHolders", 2, tell_holders),
    method("listLocks", 1, list_locks),
];

struct Membership {
    bucket: Arc<Mutex<Bucket>>,
    client: ClientId,
    /// The end at which news comes from other realms.
    link: Link,
}

/// For each of a realm's locks, what is to run when there is news of it.
#[derive(Default)]
struct Listeners(HashMap<LockId, (TaskSource, Name, JsObject)>);

fn membership(scope: &Scope) -> Rc<Membership> {
    if let Some(known) = scope.realm.slots.find::<Rc<Membership>>() {
        return known.clone();
    }
    let (access, [link, far_end]) = (scope.realm.access(), Link::pair());
    let bucket = access.profile.buckets.of(access.storage_key());
    let client = Client { link: far_end, agent: scope.agent.session.cluster.clone() };
    let client = lock(&bucket).add_client(client);
    listen(scope, &link, JsObject::with_null_proto(), receive);
    let membership = Rc::new(Membership { bucket, client, link });
    scope.realm.slots.insert(membership.clone());
    membership
}

fn change_bucket<T>(scope: &mut Scope, steps: impl FnOnce(&mut Bucket) -> T) -> T {
    let bucket = membership(scope).bucket.clone();
    let result = steps(&mut lock(&bucket));
    spread_news(scope, &bucket);
    result
}

fn spread_news(scope: &mut Scope, bucket: &Arc<Mutex<Bucket>>) {
    let news = lock(bucket).locks.take_news();
    for (client, id, news) in news {
        tell(scope, bucket, (client, id), if news == News::Granted { "granted" } else { "stolen" });
    }
}

fn tell(
    scope: &mut Scope,
    bucket: &Arc<Mutex<Bucket>>,
    (client, id): (ClientId, LockId),
    news: &str,
) {
    let own = scope.realm.slots.find::<Rc<Membership>>().map(|it| it.clone());
    if own.is_some_and(|own| own.client == client && Arc::ptr_eq(&own.bucket, bucket)) {
        return queue_news(scope, id, news.into());
    }
    let client = lock(bucket).clients.get(&client).map(|it| (it.link.clone(), it.agent.clone()));
    let text = JsString::from(format!("{id} {news}")).into();
    let message = Hooks::serialization(scope).and_then(|it| (it.serialize)(scope, text));
    if let Some(((link, agent), message)) = client.zip(message.ok()) {
        post_letter_to(scope, &agent, &link, "news of a lock".into(), Content::Message(message));
    }
}

fn receive(scope: &mut Scope, _: JsObject, message: Message) {
    let text = message.deserialize(scope).and_then(|(data, _)| data.as_string());
    let text = text.unwrap_or_default().to_std_string_lossy();
    if let Some((Ok(id), news)) = text.split_once(' ').map(|(id, news)| (id.parse(), news)) {
        queue_news(scope, id, news.into());
    }
}

fn queue_news(scope: &Scope, id: LockId, news: JsString) {
    let Some((source, name, steps)) = scope.state::<Listeners>().0.get(&id).cloned() else {
        return;
    };
    queue_answer(scope, source, name, move |scope| {
        if scope.state::<Listeners>().0.contains_key(&id) {
            run_steps(scope, steps, vec![news.into()]);
        }
    });
}

/// Frees the locks of windows that have closed, and of workers that have ended.
pub(crate) fn release_abandoned_locks(scope: &mut Scope) {
    for bucket in scope.realm.access().profile.buckets.all() {
        lock(&bucket).release_for_those_gone();
        spread_news(scope, &bucket);
    }
}

/// For a worker that is closing itself, after which nobody else may take a step.
pub(crate) fn leave_bucket(scope: &mut Scope) {
    if let Some(own) = scope.realm.slots.find::<Rc<Membership>>().map(|it| it.clone()) {
        close_link(&scope.realm, &own.link);
    }
    release_abandoned_locks(scope);
}

fn units_argument(c: &mut Call, index: usize) -> JsResult<Units> {
    Ok(c.arg(index).to_string(c.js)?.to_vec())
}

fn request_lock(c: &mut Call) -> Outcome {
    let (source, name) = (task_source_argument(c, 0)?, Name::Task(c.string(1)?.into()));
    let (wanted, steps) = (c.dictionary(2)?, c.function(3)?);
    let names = wanted.get(c, "names")?.unwrap_or_default();
    let resources =
        c.items_of(&names)?.iter().filter_map(JsValue::as_string).map(|it| it.to_vec()).collect();
    let (is_exclusive, steals) = (wanted.flag(c, "isExclusive")?, wanted.flag(c, "steals")?);
    let own = membership(c);
    let wanted = Lock { client: own.client, resources, is_exclusive, is_held: false };
    let id = match steals {
        true => lock(&own.bucket).locks.steal(wanted),
        false => lock(&own.bucket).locks.request(wanted),
    };
    c.state::<Listeners>().0.insert(id, (source, name, steps));
    spread_news(c, &own.bucket);
    c.ret(id as f64)
}

fn tell_holders(c: &mut Call) -> Outcome {
    let (name, news, bucket) = (units_argument(c, 0)?, c.string(1)?, membership(c).bucket.clone());
    let holders = Vec::from_iter(
        lock(&bucket).locks.on(&name).filter(|it| it.1.is_held).map(|(id, it)| (it.client, id)),
    );
    holders.into_iter().for_each(|holder| tell(c, &bucket, holder, &news));
    c.ret(())
}

fn list_locks(c: &mut Call) -> Outcome {
    let prefix = units_argument(c, 0)?;
    let describe = |lock: &Lock| {
        let name = lock.resources.first()?.strip_prefix(&prefix[..])?;
        let [mode, state] = [lock.is_exclusive, lock.is_held].map(Portable::Boolean);
        let client = Portable::Number(lock.client as f64);
        Some(Portable::List(vec![Portable::Text(name.into()), mode, state, client]))
    };
    let all = change_bucket(c, |bucket| bucket.locks.iter().filter_map(describe).collect());
    Portable::List(all).to_js(c)
}
