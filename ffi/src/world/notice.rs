//! News that is not a contact, a hit or a move.

use carom_core::Handle;

use crate::buffer::carom_bytes;
use crate::records::{Twin, carom_body};

/// What a `carom_notice` tells of. Later releases may add more.
#[repr(u32)]
#[cfg_attr(not(feature = "net"), expect(dead_code))]
pub enum carom_notice_kind {
    /// `body` came into sight, or its definition or owner changed.
    CAROM_NOTICE_APPEARED = 1,
    /// `body` was removed, or went out of sight.
    CAROM_NOTICE_GONE = 2,
    /// `carom_world_add_later` made `body`.
    CAROM_NOTICE_ADDED = 3,
    /// The server refused a command or a move, with `status`, for the reason in `data`.
    CAROM_NOTICE_REFUSED = 4,
    /// `member` sent the game message in `data`.
    CAROM_NOTICE_MESSAGE = 5,
    /// For backends: `member`, whose name is in `data`, is in the room.
    CAROM_NOTICE_MEMBER_PRESENT = 6,
    /// For backends: `member` lost its connection, and may come back.
    CAROM_NOTICE_MEMBER_ABSENT = 7,
    /// For backends: `member` left for good.
    CAROM_NOTICE_MEMBER_LEFT = 8,
    /// The connection was lost, for the reason in `data`, and another is being tried.
    CAROM_NOTICE_RECONNECTING = 9,
    /// The connection is back, and so are this client's bodies.
    CAROM_NOTICE_RESUMED = 10,
    /// The connection is back too late, or the client is in another room: it is now `member`, and has no bodies.
    CAROM_NOTICE_REJOINED = 11,
    /// The server is shutting down.
    CAROM_NOTICE_DRAINING = 12,
    /// The chunk whose id is in `user` was added, or came near.
    CAROM_NOTICE_CHUNK_APPEARED = 32,
    /// The chunk whose id is in `user` was removed, or is now far away.
    CAROM_NOTICE_CHUNK_GONE = 33,
    /// The server took up a changed map. `carom_world_get_def` now gives that level.
    CAROM_NOTICE_LEVEL_CHANGED = 34,
}

/// News that is not a contact, a hit or a move. Offline there is only `CAROM_NOTICE_ADDED`.
/// Fields that do not apply are zero.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct carom_notice {
    /// A `carom_notice_kind`.
    pub kind: u32,
    /// A `carom_status`.
    pub status: u32,
    pub body: carom_body,
    /// The user data of a body that appeared or was added, or whose adding was refused.
    pub user: u64,
    /// The tick at which the server got a message.
    pub tick: u64,
    pub member: u32,
    /// Zero.
    pub reserved: u32,
    /// Never null. A zero follows the last byte, so text can be used as it is.
    pub data: carom_bytes,
}

/// The notices for the next step, and those of the last, which C may still be reading.
#[derive(Default)]
pub struct Notices {
    next: NoticeList,
    lent: NoticeList,
}

#[derive(Default)]
struct NoticeList {
    notices: Vec<carom_notice>,
    data: Vec<Vec<u8>>,
}

impl Notices {
    /// Adds a notice, for the caller to fill in.
    pub fn push(&mut self, kind: carom_notice_kind, data: &[u8]) -> &mut carom_notice {
        let kept = self.next.data.push_mut([data, &[0]].concat());
        let data = carom_bytes { data: kept.as_ptr(), size: data.len() };
        self.next.notices.push_mut(carom_notice { kind: kind as u32, data, ..carom_notice::default() })
    }

    pub fn of_body(&mut self, kind: carom_notice_kind, body: Handle, user: u64) {
        let notice = self.push(kind, &[]);
        (notice.body, notice.user) = (Twin::of(body), user);
    }

    /// Gives the notices since the last call.
    pub fn lend(&mut self) -> (*const carom_notice, usize) {
        self.lent = std::mem::take(&mut self.next);
        (self.lent.notices.as_ptr(), self.lent.notices.len())
    }
}
