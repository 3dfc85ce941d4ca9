//! Datagrams that the kernel dropped before the server could read them, which nothing else reveals.

use std::net::SocketAddr;

/// How many datagrams for the UDP socket at `address` found its buffer full. Only Linux tells.
pub(super) fn dropped_datagrams(address: SocketAddr) -> Option<u64> {
    let table = if address.is_ipv4() { "/proc/self/net/udp" } else { "/proc/self/net/udp6" };
    drops_in(&std::fs::read_to_string(table).ok()?, address)
}

fn drops_in(table: &str, address: SocketAddr) -> Option<u64> {
    let local = as_in_table(address);
    let row = table.lines().find(|row| row.split_whitespace().nth(1) == Some(&local))?;
    row.split_whitespace().last()?.parse().ok()
}

/// The kernel prints an address as native 32-bit words, then the port.
fn as_in_table(address: SocketAddr) -> String {
    let octets = match address {
        SocketAddr::V4(address) => address.ip().octets().to_vec(),
        SocketAddr::V6(address) => address.ip().octets().to_vec(),
    };
    let words: String = octets.as_chunks().0.iter().map(|&word| format!("{:08X}", u32::from_ne_bytes(word))).collect();
    format!("{words}:{:04X}", address.port())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_socket_that_is_never_read_counts_its_drops() {
        let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        socket2::SockRef::from(&socket).set_recv_buffer_size(4096).unwrap();
        let address = socket.local_addr().unwrap();
        assert_eq!(dropped_datagrams(address), Some(0));
        for _ in 0..100 {
            socket.send_to(&[0; 1000], address).unwrap();
        }
        assert!(dropped_datagrams(address).unwrap() > 0);
    }
}
