//! The game as a process.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use segue_format::SceneName;

use super::Launch;
use crate::editing::Wake;

/// How many of the newest lines are kept, and the bytes after which a line is broken.
const LINES: usize = 5000;
const LINE_BYTES: u64 = 2000;

/// A game that has been started. Dropping it ends the game.
pub struct Game {
    /// What was run.
    pub launch: Launch,
    /// The last of what it has printed, errors included.
    pub output: VecDeque<String>,
    /// How it is doing, as of the last [`follow`](Self::follow).
    pub state: State,
    child: Child,
    lines: Receiver<String>,
}

/// Whether a [`Game`] runs, or else how it ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    /// It is being built or played.
    Running,
    /// By [`Game::stop`].
    Stopped,
    /// By itself.
    Ended(ExitStatus),
}

impl Game {
    /// Starts the game at `scene`, or else at its own start. `wake` is called when it prints.
    pub fn start(launch: Launch, scene: Option<&SceneName>, wake: Wake) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let mut command = launch.command(scene);
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child = command.spawn()?;
        let (sender, lines) = sync_channel(LINES);
        std::thread::spawn(move || forward(reader, &sender, &wake));
        Ok(Self {
            launch,
            output: VecDeque::new(),
            state: State::Running,
            child,
            lines,
        })
    }

    /// Takes in what it has printed, and whether it has ended.
    pub fn follow(&mut self) {
        self.output.extend(self.lines.try_iter().take(LINES));
        self.output.drain(..self.output.len().saturating_sub(LINES));
        if self.state == State::Running
            && let Ok(Some(status)) = self.child.try_wait()
        {
            self.state = State::Ended(status);
        }
    }

    /// Ends it, with the programs that it started, such as a build.
    pub fn stop(&mut self) {
        if self.state != State::Running {
            return;
        }
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            kill_process_group(Pid::from_child(&self.child), Signal::KILL).ok();
        }
        self.child.kill().and_then(|()| self.child.wait()).ok();
        self.state = State::Stopped;
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Sends on each line, without the codes that would colour it in a terminal.
fn forward(output: impl Read, lines: &SyncSender<String>, wake: &Wake) {
    let (mut output, mut line) = (BufReader::new(output), Vec::new());
    while let Ok(1..) = output
        .by_ref()
        .take(LINE_BYTES)
        .read_until(b'\n', &mut line)
    {
        let text =
            anstream::adapter::strip_str(String::from_utf8_lossy(&line).trim_end()).to_string();
        if lines.send(text).is_err() {
            return;
        }
        line.clear();
        wake();
    }
    wake();
}
