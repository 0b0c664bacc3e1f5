//! Browser contexts. Each has a process, from when it is first needed.

use std::io::{self, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::thread;

use super::Browser;
use crate::orders::{Audience, Order, SessionKey, read_lines, write_line};
use crate::protocol::done;
use crate::transport::Happening;

pub(super) const NO_CONTEXT: &str = "Failed to find context with that id";

#[derive(Default)]
pub(super) struct Context {
    process: Option<Process>,
    /// The session with which it ends.
    pub(super) owner: Option<SessionKey>,
    pub(super) is_disposed: bool,
    /// The command that waits for its end.
    disposal: Option<(SessionKey, i64)>,
}

struct Process {
    child: Child,
    /// `None` once it has been asked to end.
    orders: Option<Sender<Order>>,
}

impl Drop for Process {
    fn drop(&mut self) {
        // It has most likely ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Context {
    pub(super) fn owned_by(owner: Option<SessionKey>) -> Self {
        Self { owner, ..Self::default() }
    }

    pub(super) fn is_running(&self) -> bool {
        self.process.is_some()
    }

    pub(super) fn ask_to_end(&mut self) {
        self.process.iter_mut().for_each(|process| process.orders = None);
    }

    fn order(&self, order: Order) {
        // If it has died, we are about to hear.
        let _ = self.process.as_ref().and_then(|it| Some(it.orders.as_ref()?.send(order)));
    }
}

impl Browser {
    pub(super) fn default_context(&self) -> String {
        self.contexts.keys()[0].clone()
    }

    fn start_process(&self, context: &str) -> io::Result<Process> {
        let mut command = (self.settings.context_command)();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, orders) = channel();
        let process = Process { child, orders: Some(sender) };
        thread::Builder::new()
            .spawn(move || orders.iter().try_for_each(|order| write_line(&mut input, &order)))?;
        let (entrance, id) = (self.entrance(), context.to_owned());
        thread::Builder::new().spawn(move || {
            read_lines(BufReader::with_capacity(1 << 16, output))
                .for_each(|report| entrance.tell(Happening::Reported(id.clone(), report)));
            entrance.tell(Happening::ContextEnded(id));
        })?;
        Ok(process)
    }

    /// Starts its process, unless that is running.
    pub(super) fn wake(&mut self, id: &str) -> Result<(), String> {
        if !self.contexts.get(id).filter(|it| !it.is_disposed).ok_or(NO_CONTEXT)?.is_running() {
            let process = self
                .start_process(id)
                .map_err(|cause| format!("cannot start a process for the page: {cause}"))?;
            self.contexts[id].process = Some(process);
        }
        Ok(())
    }

    pub(super) fn order(&mut self, context: &str, order: Order) -> Result<(), String> {
        self.wake(context).map(|()| self.contexts[context].order(order))
    }

    pub(super) fn order_for_page(&self, page: &str, order: Order) {
        if let Some(context) = self.targets.get(page).and_then(|it| self.contexts.get(&it.context))
        {
            context.order(order);
        }
    }

    /// The command is answered once the process has ended, so that its reports are there by then.
    pub(super) fn dispose(&mut self, id: &str, command: Option<(SessionKey, i64)>) {
        let context = &mut self.contexts[id];
        (context.is_disposed, context.owner, context.disposal) = (true, None, command);
        context.ask_to_end();
        if !context.is_running() {
            self.note_end_of(id);
        }
    }

    pub(super) fn note_end_of(&mut self, id: &str) {
        let Some(context) = self.contexts.get_mut(id) else { return };
        let (process, disposal) = (context.process.take(), context.disposal.take());
        if context.is_disposed || self.is_closing {
            self.pages_of(id).iter().for_each(|page| self.remove_target(page));
            self.contexts.retain(|other, context| other != id || !context.is_disposed);
            disposal
                .into_iter()
                .for_each(|(session, command)| self.answer(session, command, done()));
        } else {
            let loss =
                "a browser context's process has ended, and its pages, cookies and storage with it";
            self.say(Audience::Tester, loss.into());
            self.pages_of(id).iter().for_each(|page| self.note_crash(page));
        }
        self.fail_passed_on("The browser context has ended", |_, context| context == id);
        drop(process);
    }
}
