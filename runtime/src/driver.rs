//! Carries out the loop's steps against a clock and an inbox.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jsloop_event_loop::{NodeStep, Step, Work};

use crate::agents::{PAGE, Rest};
use crate::host::{self, Global, Host};
use crate::node::Node;
use crate::remote::Message;
use crate::{Ending, Input, Level, Page, Progress};

/// While only its workers are busy on the virtual clock, a page on a screen looks for input this often.
const INPUT_INTERVAL: Duration = Duration::from_millis(16);
/// While the virtual clock follows real time, other agents get their turns this often.
const STRIDE: Duration = Duration::from_millis(10);

impl Page {
    pub(crate) fn turn(&mut self) -> Option<Ending> {
        if self.scope().host.is_stopped.get() {
            return Some(Ending::Stopped);
        }
        let reload = self.scope().document().reload_at.take();
        if let Some(Err(error)) = reload.map(|url| self.reload(url)) {
            self.scope().print(Level::Notice, &error.to_string());
        }
        let host = self.scope().host;
        self.scope().attend_to_watcher();
        if host.clock.is_shared() {
            host.clock.jump_to(host.clock.now());
        }
        while let Ok(message) = self.inbox.messages.try_recv() {
            self.receive(message);
        }
        self.scope().attend_to_slow_responses();
        self.scope().take_mail();
        self.ending(&host).or_else(|| match host.node() {
            Some(node) => self.step_node(&host, node),
            None => self.step_browser(&host),
        })
    }

    fn step_browser(&mut self, host: &Host) -> Option<Ending> {
        self.scope().describe_surroundings();
        let step = host.events.borrow_mut().next(host.clock.now(), &mut **host.policy.borrow_mut());
        match step {
            Step::Run(work) => self.perform(work),
            Step::WaitUntil(time) => self.wait_until(host, Some(time)),
            Step::WaitForIo => self.wait_for_io(host),
            Step::Done { repaint_at } if self.has_screen || self.scope().repaint_matters() => {
                // A still page must reach its frame count too.
                let is_counting = self.options.frames.is_some() && !self.scope().rendering().hidden;
                match repaint_at {
                    None if is_counting => {
                        host.events.borrow_mut().request_repaint(host.clock.now())
                    }
                    None if self.has_screen
                        && host.clock.is_shared()
                        && self.wait_for_workers(host) => {}
                    time => self.wait_until(host, time),
                }
            }
            // Frames fall alike whether or not anyone sees them.
            Step::Done { repaint_at: time @ Some(_) }
                if host.session.agent.others_wake().is_some() =>
            {
                self.wait_until(host, time)
            }
            Step::Done { .. } => {
                return (!self.wait_for_workers(host)).then_some(Ending::NothingPending);
            }
        }
        None
    }

    fn step_node(&mut self, host: &Host, node: &Node) -> Option<Ending> {
        if self.scope().start_main_script(node) {
            self.pace.progress = Some(Progress::Ran);
            return None;
        }
        let step = node.next_step(host);
        match step {
            NodeStep::Enter(phase) => self.scope().enter_phase(node, phase),
            NodeStep::Run(task) => {
                self.scope().run_node_task(node, task);
                self.pace.progress = Some(Progress::Ran);
            }
            NodeStep::Leave => self.scope().leave_phase(node),
            NodeStep::Poll => self.scope().poll_sockets(node),
            NodeStep::WaitUntil(time)
                if host.clock.is_virtual()
                    && node.is_open_to_others()
                    && host.slow_responses.borrow().is_empty() =>
            {
                _ = self.wait_really(host, time)
            }
            NodeStep::WaitUntil(time) => self.wait_until(host, Some(time)),
            NodeStep::WaitForIo => self.wait_for_io(host),
            NodeStep::Done => self.scope().end_process(node),
        }
        None
    }

    /// The page time at which the run ends, if nothing ends it sooner.
    fn deadline(&self, host: &Host) -> Option<Duration> {
        let patience = self.patient_since.saturating_add(self.options.patience);
        let is_bounded = !self.has_screen && host.session.agent.lane == PAGE;
        let deadline = self.options.until.or(is_bounded.then_some(patience));
        deadline.map(|it| it.saturating_sub(host.clock.time_before))
    }

    fn just_past_deadline(&self, host: &Host) -> Option<Duration> {
        self.deadline(host).map(|it| it.saturating_add(Duration::from_nanos(1)))
    }

    fn pause_time(&self, host: &Host) -> Option<Duration> {
        self.pace.pause_at.map(|it| it.saturating_sub(host.clock.time_before))
    }

    /// Called before a wait.
    fn pauses(&mut self, host: &Host) -> bool {
        let is_time = self.pause_time(host).is_some_and(|it| host.clock.now() >= it);
        self.pace.progress = is_time.then_some(Progress::Waiting);
        is_time
    }

    fn ending(&self, host: &Host) -> Option<Ending> {
        if let Some(code) = host.node().and_then(Node::exit_code) {
            Some(Ending::Exited(code))
        } else if self.closed
            || host.is_halted()
            || host.worker().is_some_and(|it| it.is_closing.get())
        {
            Some(Ending::Closed)
        } else if self.options.frames.is_some_and(|bound| self.frames >= bound) {
            Some(Ending::Bound)
        } else if self.deadline(host).is_some_and(|deadline| host.clock.now() > deadline) {
            Some(if self.options.until.is_some() { Ending::Bound } else { Ending::OutOfPatience })
        } else {
            None
        }
    }

    fn perform(&mut self, work: Work<host::Work>) {
        self.pace.progress = Some(Progress::Ran);
        if let Work::UpdateTheRendering { timestamp } = work {
            self.frames += 1;
            if self.options.frames.is_some() {
                self.patient_since = self.scope().host.clock.run_time(timestamp);
            }
        }
        self.scope().run_task(|scope| {
            match work {
                Work::Task(task) => task(scope),
                Work::Timer(callback) => scope.run_timer(&callback),
                Work::IdleCallback { callback, deadline, did_timeout } => {
                    scope.invoke_idle_callback(&callback, deadline, did_timeout);
                }
                Work::UpdateTheRendering { timestamp } => scope.update_the_rendering(timestamp),
            }
            scope.perform_a_microtask_checkpoint();
            if let Global::Window = scope.host.global {
                scope.note_task_length();
                scope.request_repaint_if_changed();
                scope.keep_screen_informed();
                scope.free_nodes_if_due();
            }
        });
    }

    /// With nothing of its own to do. Returns false if nothing more can come from another agent.
    fn wait_for_workers(&mut self, host: &Host) -> bool {
        let (agent, clock) = (&host.session.agent, &host.clock);
        if clock.is_shared() {
            let look_round = self.has_screen.then(|| clock.now() + INPUT_INTERVAL);
            let limit = [self.just_past_deadline(host), look_round, self.pause_time(host)]
                .into_iter()
                .flatten()
                .min();
            return self.pauses(host) || clock.rest(Rest::Idle(limit.map(|it| clock.run_time(it))));
        }
        let may_come = agent.has_company() && (!agent.go_idle() || agent.lane != PAGE);
        if may_come {
            self.wait_until(host, None);
        }
        may_come
    }

    fn wait_for_io(&mut self, host: &Host) {
        let stands_still = host.events.borrow().awaits_repeatable_io()
            || (host.clock.is_virtual() && host.slow_responses.borrow().is_empty());
        if stands_still {
            let grace = self.scope().grace_left();
            self.wait_for_message(grace);
        } else {
            self.wait_until(host, None)
        }
    }

    /// Returns early if a message comes.
    fn wait_until(&mut self, host: &Host, time: Option<Duration>) {
        if host.worker().is_some() {
            let next = host.events.borrow().pending().next();
            host.session
                .agent
                .note_pending(next.map(|it| host.tracer.names.borrow().as_written(it.0.tag)));
        }
        let next_hold = host.tracer.longest_wait().filter(|_| !host.clock.is_virtual());
        let next_hold = next_hold.map(|it| host.clock.now() + it);
        let landing = host.slow_responses.borrow().next_landing();
        match [time, self.just_past_deadline(host), next_hold, self.pause_time(host), landing]
            .into_iter()
            .flatten()
            .min()
        {
            _ if self.pauses(host) => {}
            // A replay is there to be watched.
            Some(time) if self.has_screen && self.options.course.is_some() => {
                while !self.wait_really(host, time) && !self.closed {}
            }
            time if !host.slow_responses.borrow().is_empty() => self.keep_pace(host, time),
            Some(time) if host.clock.is_virtual() => host.clock.jump_to(time),
            time => _ = self.wait_for_message(time.map(|it| it.saturating_sub(host.clock.now()))),
        }
    }

    /// Moves the virtual clock towards `time`, no faster than a slow response lets it.
    fn keep_pace(&mut self, host: &Host, time: Option<Duration>) {
        let stride = host.clock.now() + STRIDE;
        let time = time.map_or(stride, |it| it.min(stride));
        let wait = host.slow_responses.borrow().real_time_until(time);
        if wait.is_zero() {
            host.clock.jump_to(time);
        } else {
            self.wait_for_message(Some(wait));
        }
    }

    /// Spends real time on a wait of the virtual clock's. If a message comes, the next call goes on
    /// from there, and page time shows nothing of it. Returns whether the wait is over.
    fn wait_really(&mut self, host: &Host, time: Duration) -> bool {
        if self.pauses(host) {
            return true;
        }
        let time = [self.just_past_deadline(host), self.pause_time(host)]
            .into_iter()
            .flatten()
            .fold(time, Duration::min);
        let end = match self.real_wait {
            Some((wanted, end)) if wanted == time => end,
            _ => Instant::now() + time.saturating_sub(host.clock.now()),
        };
        self.real_wait = Some((time, end));
        let is_over = !self.wait_for_message(Some(end.saturating_duration_since(Instant::now())));
        if is_over {
            self.real_wait = None;
            host.clock.jump_to(time);
        }
        is_over
    }

    /// Returns whether one came.
    fn wait_for_message(&mut self, timeout: Option<Duration>) -> bool {
        if self.pace.never_blocks {
            self.pace.progress = Some(Progress::Waiting);
            return false;
        }
        let message = self.inbox.messages.recv_timeout(timeout.unwrap_or(Duration::MAX));
        message.map(|it| self.receive(it)).is_ok()
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::IoEnded { access, id, took, result } => {
                let scope = self.scope();
                if Arc::ptr_eq(&access, &scope.host.loader.borrow().access) {
                    scope.receive_io(id, took, result);
                }
            }
            Message::Wake => {
                self.scope().host.session.print_workers_lines();
                self.scope().repaint_for_sheet_resources();
            }
            Message::Input(Input::Close) => self.closed = true,
            // It would make this another run.
            Message::Input(_) if self.options.course.is_some() => {}
            Message::Input(input) => self.scope().queue_input(input),
        }
    }
}
