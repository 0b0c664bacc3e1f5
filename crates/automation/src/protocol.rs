//! Messages, their parameters and their errors.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// In bytes. Playwright sends up to 50 MB of files in one message.
pub(crate) const LARGEST_MESSAGE: usize = 100 << 20;

pub(crate) type Outcome = Result<Value, Failure>;

/// What the browser's process needs to know of a command, to pass it on.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Envelope {
    pub(crate) id: Option<i64>,
    pub(crate) method: Option<String>,
    pub(crate) session_id: Option<String>,
}

/// The codes are JSON-RPC's.
#[derive(Debug)]
pub(crate) struct Failure {
    code: i32,
    message: String,
    /// The line for standard error, if the failure is for something that jsloop lacks.
    pub(crate) notice: Option<String>,
}

impl Failure {
    fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), notice: None }
    }

    pub(crate) fn unreadable(problem: impl std::fmt::Display) -> Self {
        Self::new(-32700, format!("The message cannot be read: {problem}"))
    }

    pub(crate) fn invalid_request(problem: impl Into<String>) -> Self {
        Self::new(-32600, problem)
    }

    pub(crate) fn oversized() -> Self {
        Self::invalid_request(format!(
            "A message may have no more than {} MiB",
            LARGEST_MESSAGE >> 20
        ))
    }

    pub(crate) fn invalid_parameter(name: &str, problem: impl std::fmt::Display) -> Self {
        Self::new(-32602, format!("Invalid parameters: {name}: {problem}"))
    }

    pub(crate) fn unknown_session() -> Self {
        Self::new(-32001, "Session with given id not found.")
    }

    pub(crate) fn unknown_method(method: &str) -> Self {
        let name: String = method.chars().take(100).collect();
        let notice = format!("the client called {name}, which jsloop lacks");
        Self { notice: Some(notice), ..Self::new(-32601, format!("'{name}' wasn't found")) }
    }

    /// For a method that we have, but not with those parameters.
    pub(crate) fn lack(what: &str) -> Self {
        let notice = format!("the client asked for {what}, which jsloop lacks");
        Self { notice: Some(notice), ..format!("jsloop lacks {what}").into() }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::new(-32000, message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

pub(crate) fn done() -> Outcome {
    Ok(json!({}))
}

pub(crate) fn reply(id: Option<i64>, outcome: Outcome) -> String {
    let mut reply = id.map_or_else(|| json!({}), |id| json!({ "id": id }));
    match outcome {
        Ok(result) => reply["result"] = result,
        Err(Failure { code, message, .. }) => {
            reply["error"] = json!({ "code": code, "message": message })
        }
    }
    reply.to_string()
}

pub(crate) fn event(method: &str, params: &Value) -> String {
    format!(r#"{{"method":"{method}","params":{params}}}"#)
}

/// The protocol leaves out what is absent, where `json!` would write `null`.
pub(crate) fn without_nulls(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, member| !member.is_null());
    }
    object
}

#[derive(Deserialize)]
pub(crate) struct Params {
    #[serde(default)]
    pub(crate) params: Value,
}

impl Params {
    pub(crate) fn of(message: &str) -> Result<Self, Failure> {
        serde_json::from_str(message)
            .map_err(|problem| Failure::invalid_parameter("params", problem))
    }

    pub(crate) fn optional<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Failure> {
        Option::deserialize(&self.params[name])
            .map_err(|problem| Failure::invalid_parameter(name, problem))
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T, Failure> {
        self.optional(name)?.ok_or_else(|| Failure::invalid_parameter(name, "it is missing"))
    }

    pub(crate) fn or_default<T: DeserializeOwned + Default>(
        &self,
        name: &str,
    ) -> Result<T, Failure> {
        Ok(self.optional(name)?.unwrap_or_default())
    }

    pub(crate) fn flag(&self, name: &str) -> Result<bool, Failure> {
        self.or_default(name)
    }

    /// An empty text stands for none.
    pub(crate) fn text(&self, name: &str) -> Result<Option<String>, Failure> {
        Ok(self.optional::<String>(name)?.filter(|text| !text.is_empty()))
    }
}

pub(crate) fn random_number() -> u64 {
    getrandom::u64().expect("the system has a source of randomness")
}

/// In the form of Chromium's.
pub(crate) fn new_id() -> String {
    format!("{:016X}{:016X}", random_number(), random_number())
}

/// A page that panics leaves the others what they share with it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
