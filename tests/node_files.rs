//! What recorded cases cannot show of Node's files and streams. See also `tests/cases/node`.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::symlink;
use std::sync::mpsc::channel;

use jsloop::{FileUse, Level, Options, Page, Platform, STACK_SIZE, Source};

use crate::support::{Folder, run_script};

#[test]
fn removing_and_copying_spare_what_a_link_leads_to() {
    let code = "const fs = require('fs');
        const attempt = (call) => { try { call() } catch (error) { console.log(error.code) } };
        attempt(() => fs.rmSync('folder-link/', { recursive: true }));
        attempt(() => fs.rmdirSync('folder-link', { recursive: true }));
        fs.copyFileSync('kept/a', 'file-link');
        fs.copyFileSync('hard-link', 'kept/a');
        attempt(() => fs.copyFileSync('kept', 'kept/a'));
        fs.rmSync('holder', { recursive: true });";
    let folder = Folder::new().with("a.js", code).with("kept/a", "text").with("holder/b", "");
    for (target, link) in
        [("kept", "folder-link"), ("kept/a", "file-link"), ("../kept", "holder/link")]
    {
        symlink(target, folder.path(link)).unwrap();
    }
    std::fs::hard_link(folder.path("kept/a"), folder.path("hard-link")).unwrap();
    assert_eq!(folder.run(&["--node", "a.js"]).stdout, "ENOTDIR\nENOTDIR\nEISDIR\n");
    assert_eq!(std::fs::read_to_string(folder.path("kept/a")).unwrap(), "text");
    assert!(folder.path("folder-link").exists() && !folder.path("holder").exists());
}

#[test]
fn explore_refuses_a_write_whose_flags_are_a_number() {
    let code = "const fs = require('fs'); fs.openSync('kept', fs.constants.O_TRUNC)";
    let folder = Folder::new().with("a.js", code).with("kept", "text");
    let run = folder.run(&["explore", "--node", "a.js"]);
    assert!(run.status == 2 && run.stderr.contains("writes to kept"), "{run:?}");
    assert_eq!(std::fs::read_to_string(folder.path("kept")).unwrap(), "text");
}

#[test]
fn a_pipe_gets_the_very_bytes() {
    let code = r"for (const [stream, log] of [[process.stdout, console.log], [process.stderr, console.error]]) {
          stream.write(Buffer.from([0xff, 0, 0x1b]));
          stream.write(new Uint8Array([1, 0xc3, 2]).subarray(1, 2));
          stream.write('a9', 'hex');
          stream.write('\xfe\r', 'latin1');
          require('fs').writeSync(stream.fd, Buffer.from([0x80]));
          log('\x1b[1m');
        }";
    let folder = Folder::new().with("a.js", code);
    let output = folder.command(&["--node", "a.js"]).output().unwrap();
    let bytes = b"\xff\0\x1b\xc3\xa9\xfe\r\x80\x1b[1m\n";
    assert_eq!((&output.stdout[..], &output.stderr[..]), (&bytes[..], &bytes[..]));
}

#[test]
fn a_read_of_standard_input_gives_what_has_come() {
    let code = "console.log(require('fs').readSync(0, Buffer.alloc(100)))";
    let folder = Folder::new().with("a.js", code);
    let mut child = folder.command(&["--node", "a.js"]).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"abc").unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(line.unwrap().unwrap(), "3");
    assert!(child.wait().unwrap().success());
}

#[test]
fn what_we_cannot_honour_is_refused_by_name() {
    for (code, complaint) in [
        ("net.connect({ port: 1, host: '127.0.0.1', localPort: 2 })", "`localPort`"),
        ("net.connect({ port: 1, lookup() {} })", "`lookup`"),
        ("require('util').inspect({}, { getters: true })", "`getters: true`"),
        ("process.env.TZ = 'Asia/Tokyo'", "time zone"),
        ("fs.copyFileSync(__filename, 'b', fs.constants.COPYFILE_FICLONE_FORCE)", "ENOTSUP"),
    ] {
        let code = format!("const [fs, net] = [require('fs'), require('net')]; {code}");
        let run = run_script(&code, &["--node", "--offline"]);
        assert!(run.status == 1 && run.stderr.contains(complaint), "{code}: {run:?}");
    }
    let run = run_script("process.on('SIGTERM', () => {})", &["--node"]);
    assert!(run.status == 0 && run.stderr.contains("SIGTERM is never called"), "{run:?}");
}

#[test]
fn each_file_that_a_script_uses_is_told_of() {
    let code = "const fs = require('fs');
        const at = (name) => `${__dirname}/${name}`;
        require('./lib');
        fs.existsSync(at('absent'));
        fs.readdirSync(at('tree'));
        fs.copyFileSync(at('data'), at('copy'));
        fs.renameSync(at('copy'), at('moved'));
        fs.mkdirSync(at('new/inner'), { recursive: true });
        fs.rmSync(at('tree'), { recursive: true });
        fs.promises.appendFile(at('log'), '');";
    let folder = Folder::new().with("a.js", code).with("lib.js", "").with("data", "");
    let folder = folder.with("tree/leaf", "");
    let root = folder.path("").canonicalize().unwrap();
    let (script, (sender, uses)) = (root.join("a.js"), channel());
    let run = move || {
        let mut options = Options::default();
        options.platform = Platform::Node;
        options.set_file_listener(move |path, usage| _ = sender.send((path.to_owned(), usage)));
        let output = |_: Level, line: &str| panic!("{line}");
        Page::new(Source::from_file(&script).unwrap(), options, output).unwrap().run()
    };
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(run).unwrap().join().unwrap();
    let uses: BTreeSet<_> = uses.try_iter().collect();
    for name in ["lib.js", "package.json", "absent", "tree", "data"] {
        assert!(uses.contains(&(root.join(name), FileUse::Read)), "{name}: {uses:?}");
    }
    let written = uses.iter().filter(|it| it.1 == FileUse::Written).map(|it| it.0.clone());
    let expected = ["copy", "log", "moved", "new", "new/inner", "tree", "tree/leaf"];
    assert_eq!(written.collect::<Vec<_>>(), expected.map(|name| root.join(name)));
}
