//! Sends a script's lines to a server without waiting for each answer, where that cannot change any answer.

use std::collections::HashSet;

use carom_client::Pending;
use carom_proto::wire::{Command, Handle, Reply, Request};

use super::answer::Answer;
use super::failure::Failure;
use super::op::Op;
use super::script::Script;

pub type Outcome = Result<Answer, Failure>;

pub struct Pipeline {
    script: Script,
    /// The lines whose outcomes have not been taken, in order.
    lines: Vec<Line>,
    /// The ids of the bodies whose handles are on their way.
    adding: HashSet<String>,
    has_held: bool,
}

enum Line {
    Done(Outcome),
    Sent(Pending<Reply>, Sequel),
    /// It needs the handle of a body that is being added. Only adds overtake it, and it cannot affect those.
    Held(Op),
}

/// What the script notes once a request has succeeded.
enum Sequel {
    Nothing,
    Added(String),
    Removed(Handle),
}

impl Pipeline {
    pub fn new(script: Script) -> Self {
        Self { script, lines: Vec::new(), adding: HashSet::new(), has_held: false }
    }

    /// Whether the last line's outcome is known, and so need not wait for more lines.
    pub fn is_settled(&self) -> bool {
        matches!(self.lines[..], [.., Line::Done(_)])
    }

    pub fn push(&mut self, op: Result<Op, Failure>) {
        let line = match op {
            Ok(op) if self.script.can_pipeline() => self.start(op),
            op => Line::Done(op.and_then(|op| self.script.run(op))),
        };
        self.lines.push(line);
    }

    /// Waits for the outcome of every line so far.
    pub fn take(&mut self) -> impl Iterator<Item = Outcome> {
        self.settle();
        self.lines.drain(..).filter_map(|line| if let Line::Done(outcome) = line { Some(outcome) } else { None })
    }

    fn start(&mut self, op: Op) -> Line {
        if subject_of(&op).is_some_and(|id| self.adding.contains(id)) {
            self.has_held = true;
            return Line::Held(op);
        }
        let is_in_turn = match &op {
            Op::Add(add) => !self.adding.contains(&add.id),
            _ => !self.has_held,
        };
        if is_in_turn && let Ok(Some(line)) = self.send(&op) {
            return line;
        }
        // A line that failed here may only have lacked an earlier answer.
        self.settle();
        self.send_or_run(op)
    }

    fn send_or_run(&mut self, op: Op) -> Line {
        match self.send(&op) {
            Ok(Some(line)) => line,
            Ok(None) => Line::Done(self.script.run(op)),
            Err(failure) => Line::Done(Err(failure)),
        }
    }

    /// Sends the line if it is one request whose reply no later line needs, but for a new body's handle.
    fn send(&mut self, op: &Op) -> Result<Option<Line>, Failure> {
        let (request, sequel) = match op {
            // Until the answer came, later lines would take the id for the old body.
            Op::Add(add) if self.script.names.bodies.get(&add.id).is_some() => return Ok(None),
            Op::Add(add) => {
                let command = self.script.command_to_add(add)?;
                self.adding.insert(add.id.clone());
                (Request::Command(command), Sequel::Added(add.id.clone()))
            }
            Op::Remove { id } => {
                let body = self.script.names.body(id)?;
                (Request::Command(Command::Remove(vec![body])), Sequel::Removed(body))
            }
            // In a live room, the names of kinds are fetched first.
            Op::SetTile { .. } if self.script.door.live_room().is_some() => return Ok(None),
            Op::Kick { .. } | Op::Ban { .. } | Op::Close { .. } => return Ok(None),
            op => match self.script.request_for(op)? {
                Some(request) => (request, Sequel::Nothing),
                None => return Ok(None),
            },
        };
        Ok(Some(Line::Sent(self.script.door.send(request)?, sequel)))
    }

    fn settle(&mut self) {
        self.advance(Self::receive);
        self.adding.clear();
        if std::mem::take(&mut self.has_held) {
            self.advance(|pipeline, line| if let Line::Held(op) = line { pipeline.send_or_run(op) } else { line });
            self.advance(Self::receive);
        }
    }

    fn advance(&mut self, step: impl Fn(&mut Self, Line) -> Line) {
        self.lines = std::mem::take(&mut self.lines).into_iter().map(|line| step(self, line)).collect();
    }

    fn receive(&mut self, line: Line) -> Line {
        let Line::Sent(pending, sequel) = line else { return line };
        let noted = self.script.door.receive(pending).and_then(|reply| match sequel {
            Sequel::Nothing => Ok(()),
            Sequel::Added(id) => self.script.note_added(id, reply),
            Sequel::Removed(body) => {
                self.script.note_removed(body);
                Ok(())
            }
        });
        Line::Done(noted.map(|()| Answer::Nothing {}))
    }
}

/// The body of a command that touches only that one, and that no add depends on.
fn subject_of(op: &Op) -> Option<&str> {
    match op {
        Op::Move(motion) => Some(&motion.id),
        Op::Place { id, .. } | Op::Impulse { id, .. } | Op::User { id, .. } | Op::Give { id, .. } => Some(id),
        _ => None,
    }
}
