//! Takes up maps that have changed while the server runs.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;

use crate::Server;

const WATCH_EVERY: Duration = Duration::from_millis(250);

/// Reloads the levels whenever it is asked to, and if it is to `watch`, whenever one of their files has changed.
///
/// It polls, because file events miss network drives, the folders that containers share, and swapped symbolic links.
pub(super) async fn keep_fresh(server: Server, watch: bool, asked: Arc<Notify>) {
    let mut last_seen = None;
    loop {
        let is_asked = tokio::select! {
            () = asked.notified() => true,
            () = tokio::time::sleep(WATCH_EVERY), if watch => false,
        };
        let (server, seen_before) = (server.clone(), last_seen.take());
        let look = tokio::task::spawn_blocking(move || {
            let levels = server.levels();
            let seen = levels.stamps().renewed();
            // An editor may take a moment over saving, so a change must have stood for one look.
            if is_asked || (seen != *levels.stamps() && seen_before.as_ref() == Some(&seen)) {
                server.set_levels(levels.reloaded());
            }
            seen
        });
        last_seen = look.await.ok();
    }
}
