//! <https://curl.se/libcurl/c/CURLOPT_NOPROXY.html>

use std::net::IpAddr;

/// Takes the host as a URL has it.
pub(super) fn covers(list: &str, host: &str) -> bool {
    let mut entries = list.split([',', ' ', '\t']).filter(|entry| !entry.is_empty());
    match host.trim_matches(['[', ']']).parse() {
        _ if list == "*" => true,
        Ok(address) => entries.any(|entry| is_in_network(address, entry) == Some(true)),
        Err(_) => entries.any(|entry| is_in_domain(host, entry)),
    }
}

fn is_in_domain(host: &str, entry: &str) -> bool {
    let domain = entry.trim_matches('.').to_ascii_lowercase();
    let rest = host.trim_end_matches('.').strip_suffix(&domain);
    rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// `None` unless the entry is an address of the same family, with or without `/bits`.
fn is_in_network(address: IpAddr, entry: &str) -> Option<bool> {
    let (network, bits) = entry.split_once('/').map_or((entry, None), |it| (it.0, Some(it.1)));
    let (shared_bits, all_bits) = match (address, network.parse().ok()?) {
        (IpAddr::V4(one), IpAddr::V4(other)) => {
            ((one.to_bits() ^ other.to_bits()).leading_zeros(), 32)
        }
        (IpAddr::V6(one), IpAddr::V6(other)) => {
            ((one.to_bits() ^ other.to_bits()).leading_zeros(), 128)
        }
        _ => return None,
    };
    Some(shared_bits >= bits.map_or(Some(all_bits), |bits| bits.parse().ok())?)
}

#[cfg(test)]
mod tests {
    use super::covers;

    #[test]
    fn a_name_covers_itself_and_what_is_under_it() {
        for list in ["a.test", ".a.test", "A.TEST.", "x.test, a.test", "x.test a.test", "test", "*"]
        {
            assert!(covers(list, "a.test") && covers(list, "b.a.test."), "{list}");
        }
        for list in ["b.a.test", "est", "*.test", "a.test:80", "x.test,*", ".", ","] {
            assert!(!covers(list, "a.test"), "{list}");
        }
    }

    #[test]
    fn an_address_is_covered_by_its_network() {
        assert!(covers("192.0.2.0/25", "192.0.2.127") && !covers("192.0.2.0/25", "192.0.2.128"));
        assert!(covers("2001:db8::/32", "[2001:db8::1]") && covers("2001:db8::1", "[2001:db8::1]"));
        assert!(!covers("2.1,192.0.2.1/33,::/0", "192.0.2.1"));
    }
}
