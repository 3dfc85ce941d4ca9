//! Keeps the [path](Path) of every body that has moved in this step.

use alloc::vec::Vec;
use core::ops::Range;

use super::path::slices;
use super::swing::Swings;
use super::{Keyframe, Known, Path, end_path};
use crate::body::{Attachment, Bodies, Marks};
use crate::buffer::{bytes, set_len};
use crate::math::Pose;
use crate::prefetch::prefetch;

/// Stands for [`Paths::keyframes`] in place of a book's number.
const OWN: u16 = u16::MAX;

/// Where one body's keyframes are, and what else its moves found out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    start: u32,
    end: u32,
    book: u16,
    known: Known,
}

impl Span {
    #[inline(always)]
    pub fn in_book(book: u16, keyframes: Range<usize>, known: Known) -> Self {
        Self { start: keyframes.start as u32, end: keyframes.end as u32, book, known }
    }

    #[inline(always)]
    fn keyframes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The paths of all the bodies that are [`Marks::SWEPT`].
#[derive(Debug, Default)]
pub(crate) struct Paths {
    /// A new path is made by pushing its keyframes here and calling [`Paths::finish`].
    pub keyframes: Vec<Keyframe>,
    /// How many of those belong to a path.
    finished: usize,
    /// The keyframes that threads wrote, which stay where they are so that none need be copied.
    books: Vec<Vec<Keyframe>>,
    /// By slot.
    spans: Vec<Span>,
    /// Room for the keyframes of one attached body.
    carried: Vec<Keyframe>,
    pub swings: Swings,
    /// The slots, in order, of the bodies that others have held up. Part of their paths was made out of time.
    pub held_up: Vec<u32>,
}

impl Paths {
    pub fn clear(&mut self) {
        self.keyframes.clear();
        self.finished = 0;
        self.held_up.clear();
        self.books.iter_mut().for_each(Vec::clear);
    }

    pub fn is_empty(&self) -> bool {
        self.keyframes.is_empty() && self.books.iter().all(Vec::is_empty)
    }

    #[inline]
    fn book(&self, span: Span) -> &[Keyframe] {
        self.books.get(usize::from(span.book)).unwrap_or(&self.keyframes)
    }

    /// The path of a body that has one.
    #[inline]
    pub fn of(&self, slot: u32) -> Path<'_> {
        let span = self.spans[slot as usize];
        Path(&self.book(span)[span.keyframes()])
    }

    #[inline]
    pub fn prefetch_span(&self, slot: u32) {
        prefetch(&self.spans, slot as usize);
    }

    #[inline]
    pub fn prefetch_keyframes(&self, slot: u32) {
        let span = self.spans.get(slot as usize).copied().unwrap_or_default();
        prefetch(self.book(span), span.start as usize);
        prefetch(self.book(span), span.end as usize);
    }

    /// What is known of a body from its moves in this step.
    #[inline]
    pub fn known(&self, bodies: &Bodies, slot: u32) -> Known {
        if bodies.has(slot, Marks::SWEPT) { self.spans[slot as usize].known } else { Known::default() }
    }

    /// The path of any body. That of one that stood still is made in `room`.
    #[inline]
    pub fn of_any<'a>(&'a self, bodies: &Bodies, slot: u32, room: &'a mut Option<Keyframe>) -> Path<'a> {
        if bodies.has(slot, Marks::SWEPT) {
            return self.of(slot);
        }
        Path(core::slice::from_ref(room.insert(Keyframe::new(0.0, bodies.pose(slot)))))
    }

    /// Starts a new path with the first `count` keyframes of a body's present one, and gives them.
    pub fn repeat(&mut self, slot: u32, count: usize) -> &mut [Keyframe] {
        for index in 0..count {
            self.keyframes.push(self.of(slot).0[index]);
        }
        &mut self.keyframes[self.finished..]
    }

    /// Lends out a book to be written in, or takes it back.
    pub fn trade_book(&mut self, book: u16, keyframes: &mut Vec<Keyframe>) {
        self.books.resize_with(self.books.len().max(usize::from(book) + 1), Vec::new);
        core::mem::swap(&mut self.books[usize::from(book)], keyframes);
    }

    /// One for each slot.
    #[inline]
    pub fn spans_mut(&mut self, bodies: &Bodies) -> &mut [Span] {
        set_len(&mut self.spans, bodies.marks.len());
        &mut self.spans
    }

    /// Takes the keyframes that belong to no path yet.
    pub fn claim(&mut self, known: Known) -> Span {
        Span::in_book(OWN, core::mem::replace(&mut self.finished, self.keyframes.len())..self.keyframes.len(), known)
    }

    /// Gives the new keyframes to a body, puts it at `end`, and takes along whatever is attached to it.
    pub fn finish(&mut self, bodies: &mut Bodies, slot: u32, end: Pose) {
        let span = self.claim(Known::default());
        self.finish_with(bodies, slot, end, span);
    }

    /// [`finish`](Self::finish) with keyframes that are anywhere.
    pub fn finish_with(&mut self, bodies: &mut Bodies, slot: u32, end: Pose, span: Span) {
        self.finish_one(bodies, slot, end, span);
        if bodies.has(slot, Marks::PARENT) {
            bodies.descend(slot, &mut |bodies, child, attachment| {
                self.follow(bodies, child, attachment);
                let span = self.claim(Known::default());
                self.finish_one(bodies, child, attachment.pose(bodies.pose(attachment.parent)), span);
            });
        }
    }

    /// Gives paths to the attached bodies that were asked to move, solid ones or the others, if their parents have not
    /// taken them along. Says how many those were.
    pub fn swing(&mut self, bodies: &mut Bodies, solid: bool) -> usize {
        let (mut rank, mut count) = (0, 0);
        while let Some(slot) = self.swings.slot(rank) {
            if let Some(attachment) = bodies.attachment(slot)
                && bodies.has(slot, Marks::SOLID) == solid
                && !bodies.has(slot, Marks::SWEPT)
            {
                self.follow(bodies, slot, attachment);
                self.finish(bodies, slot, attachment.pose(bodies.pose(attachment.parent)));
                count += 1;
            }
            rank += 1;
        }
        count
    }

    fn finish_one(&mut self, bodies: &mut Bodies, slot: u32, end: Pose, span: Span) {
        self.spans_mut(bodies)[slot as usize] = span;
        let keyframes =
            &mut self.books.get_mut(usize::from(span.book)).unwrap_or(&mut self.keyframes)[span.keyframes()];
        bodies.sweep_to(slot, end, |shape, extent| end_path(keyframes, end.at, shape, extent));
    }

    /// Pushes the keyframes of a child, from its parent's and those of its own offset.
    fn follow(&mut self, bodies: &Bodies, child: u32, Attachment { parent, offset }: Attachment) {
        let (mut still, mut carried) = (None, core::mem::take(&mut self.carried));
        let (path, fixed) = (self.of_any(bodies, parent, &mut still), [Keyframe::new(0.0, offset)]);
        let offsets = self.swings.of(child).unwrap_or(Path(&fixed));
        let mut add = |base: Keyframe, own: Keyframe| {
            carried.push(Keyframe { time: base.time, at: base.frame().apply(own.at), angle: base.angle + own.angle });
        };
        let mut swung = offsets.0[1..].iter().peekable();
        add(path.0[0], offsets.0[0]);
        for leg in path.0.windows(2) {
            let arm = offsets.at(leg[1].time).at.length();
            let count = slices(&bodies.get(child).shape, arm, leg[1].angle - leg[0].angle);
            for base in (1..=count).map(|slice| leg[0].toward(&leg[1], f64::from(slice) / f64::from(count))) {
                while let Some(&own) = swung.next_if(|own| own.time < base.time) {
                    add(path.at(own.time), own);
                }
                add(base, offsets.at(base.time));
            }
        }
        swung.for_each(|&own| add(path.at(own.time), own));
        self.keyframes.append(&mut carried);
        self.carried = carried;
    }

    pub fn memory(&self) -> usize {
        bytes(&self.keyframes)
            + self.books.iter().map(bytes).sum::<usize>()
            + bytes(&self.spans)
            + bytes(&self.carried)
            + self.swings.memory()
            + bytes(&self.held_up)
    }
}
