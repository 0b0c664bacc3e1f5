//! Runs the same code on our engine and on bare Boa.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use boa_engine::builtins::promise::OperationType;
use boa_engine::job::Job;
use boa_engine::realm::Realm;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, Module, Source, js_error};
use boa_gc::{Gc, WeakGc};

use crate::state::slot;
use crate::{Exception, Host, ModuleRequest, SourceText, compile, create_context, to_string};

/// A host that stands still.
#[derive(Default)]
struct Still(RefCell<VecDeque<Job>>);

impl Host for Still {
    fn enqueue_job(&self, job: Job, _: &mut Context) {
        self.0.borrow_mut().push_back(job);
    }

    fn track_rejection(&self, _: JsObject, _: OperationType, _: &mut Context) {}

    fn monotonic_time(&self) -> Duration {
        Duration::ZERO
    }

    fn date_now(&self) -> i64 {
        0
    }

    fn random(&self) -> f64 {
        0.5
    }

    fn find_module(&self, _: &str, _: &ModuleRequest, _: &mut Context) -> JsResult<Module> {
        Err(js_error!("there are no modules"))
    }

    fn import(&self, _: Option<&str>, request: ModuleRequest, _: &mut Context) -> JsValue {
        JsString::from(request.specifier).into()
    }

    fn resolve_specifier(&self, _: &str, specifier: &str, _: &mut Context) -> JsResult<String> {
        Ok(specifier.into())
    }
}

pub(crate) fn cured() -> Context {
    let host = Rc::<Still>::default();
    let mut context = create_context(host.clone()).unwrap();
    context.insert_data(host);
    context
}

pub(crate) fn show(context: &mut Context, value: &JsValue) -> String {
    to_string(&value.to_string(context).unwrap())
}

/// The value as a string, or what went wrong, with the source given straight to Boa.
pub(crate) fn evaluate(context: &mut Context, code: &str) -> String {
    match context.eval(Source::from_bytes(code)) {
        Ok(value) => show(context, &value),
        Err(error) => format!("threw {error}"),
    }
}

pub(crate) fn run(context: &mut Context, code: &str) -> Result<JsValue, Exception> {
    let script = compile(context, SourceText::whole_file("test.js", code))?;
    script.evaluate(context).map_err(|error| Exception::new(context, error))
}

/// The value as a string, or what went wrong, as a page would get it.
pub(crate) fn evaluate_cured(code: &str) -> String {
    let context = &mut cured();
    match run(context, code) {
        Ok(value) => show(context, &value),
        Err(exception) => format!("threw {}", show(context, &exception.value)),
    }
}

#[track_caller]
pub(crate) fn assert_cured(code: &str, expected: &str) {
    assert_eq!(evaluate_cured(code), expected, "{code}");
    let bare = catch_unwind(AssertUnwindSafe(|| evaluate(&mut Context::default(), code)));
    assert_ne!(bare.ok().as_deref(), Some(expected), "Boa no longer needs the cure for: {code}");
}

/// The global `result`, once all promise jobs have run.
pub(crate) fn evaluate_after_jobs(code: &str) -> String {
    let context = &mut cured();
    run(context, code).unwrap();
    run_jobs(context);
    evaluate(context, "result")
}

pub(crate) fn run_jobs(context: &mut Context) {
    let host = slot::<Still>(context);
    let next = || host.0.borrow_mut().pop_front();
    while let Some(Job::PromiseJob(job)) = next() {
        job.call(context).unwrap();
    }
}

/// Drops this handle, and says whether the collector then frees the realm.
pub(crate) fn is_freed(realm: Realm) -> bool {
    let witness = Gc::new(());
    let weak = WeakGc::new(&witness);
    realm.host_defined_mut().insert(witness);
    drop(realm);
    boa_gc::force_collect();
    !weak.is_upgradable()
}

pub(crate) fn assert_cured_after_jobs(code: &str, expected: &str) {
    assert_eq!(evaluate_after_jobs(code), expected, "{code}");
    let bare = &mut Context::default();
    let bare = catch_unwind(AssertUnwindSafe(|| {
        evaluate(bare, code);
        bare.run_jobs().map(|()| evaluate(bare, "result")).ok()
    }));
    assert_ne!(
        bare.ok().flatten().as_deref(),
        Some(expected),
        "Boa no longer needs the cure for: {code}"
    );
}

/// For a test that goes as deep as script can.
pub(crate) fn on_large_stack(test: fn()) {
    let thread = std::thread::Builder::new().stack_size(crate::NATIVE_STACK_SIZE);
    thread.spawn(test).unwrap().join().unwrap();
}

/// For a cure that is meant to change nothing but the time.
#[track_caller]
pub(crate) fn assert_as_on_bare_boa(code: &str) {
    let (ours, bare) = (evaluate_cured(code), evaluate(&mut Context::default(), code));
    assert!(!ours.starts_with("threw") && ours.len() > 100, "{ours}");
    let same = ours.chars().zip(bare.chars()).take_while(|(a, b)| a == b).count();
    let near =
        |text: &str| text.chars().skip(same.saturating_sub(200)).take(400).collect::<String>();
    assert!(ours == bare, "{}\n{}", near(&ours), near(&bare));
}
