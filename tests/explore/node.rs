//! The orders of Node's thread pool, servers, workers and children.

use super::{explore, outputs};
use crate::support::{Folder, Run};

#[test]
fn work_on_the_pool_ends_in_any_order_that_its_threads_allow() {
    let code = "for (const n of 'abc') require('crypto').pbkdf2('', '', 1, 8, 'sha1', () => console.log(n))";
    let folder = Folder::new().with("a.js", code);
    // With two threads, `c` cannot end first, since it begins only when another has ended.
    for (threads, count) in [("1", 1), ("2", 4), ("4", 6)] {
        let mut command = folder.command(&["explore", "--json", "--node", "a.js"]);
        let run = Run::from(command.env("UV_THREADPOOL_SIZE", threads).output().unwrap());
        let result = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!((outputs(&result).len(), &result["complete"]), (count, &true.into()), "{run:?}");
        assert_eq!(outputs(&result).iter().any(|it| it.starts_with('c')), threads == "4");
    }
}

#[test]
fn a_server_that_answers_its_own_script_is_no_effect() {
    let code = "const http = require('http');
        const server = http.createServer((request, response) => {
          require('fs').stat('.', () => response.end(request.url));
        }).listen(0, () => {
          const get = (path) => fetch(`http://localhost:${server.address().port}${path}`).then((it) => it.text());
          Promise.all(['/a', '/b'].map((it) => get(it).then(console.log))).then(() => server.close());
        });";
    let folder = Folder::new().with("a.js", code);
    let (status, result) =
        explore(&folder, &["--node", "a.js", "--runs", "60", "--random-runs", "0"]);
    assert_eq!((status, outputs(&result)), (4, ["/a\n/b\n", "/b\n/a\n"].into()));
}

#[test]
fn a_worker_s_messages_race_a_timer_but_keep_their_order() {
    let code = "const { Worker } = require('worker_threads');
        new Worker(`for (const n of [1, 2]) require('worker_threads').parentPort.postMessage(n)`, { eval: true })
          .on('message', console.log);
        setTimeout(console.log, 200, 'timer');";
    let folder = Folder::new().with("a.js", code);
    let (status, result) =
        explore(&folder, &["--node", "a.js", "--runs", "60", "--random-runs", "0"]);
    let expected = ["1\n2\ntimer\n", "1\ntimer\n2\n", "timer\n1\n2\n"];
    assert_eq!((status, outputs(&result)), (4, expected.into()));
}

#[test]
fn children_end_in_either_order() {
    let code = "for (const n of 'ab') require('child_process').spawn('true', { stdio: 'ignore' }).on('exit', () => console.log(n))";
    let folder = Folder::new().with("a.js", code);
    let (status, result) = explore(&folder, &["--node", "a.js", "--allow-effects"]);
    assert_eq!((status, outputs(&result)), (4, ["a\nb\n", "b\na\n"].into()));
}

#[test]
fn a_child_may_lose_to_a_time_out() {
    let code = "const timer = setTimeout(console.log, 5000, 'too late');
        require('child_process').exec('echo a', (_, text) => { clearTimeout(timer); console.log(text.trim()) })";
    let folder = Folder::new().with("a.js", code);
    let flags = ["--node", "a.js", "--allow-effects", "--runs", "60", "--random-runs", "0"];
    let (status, result) = explore(&folder, &flags);
    assert_eq!((status, outputs(&result)), (4, ["a\n", "too late\na\n"].into()));
}
