import AggKit
import Glibc
import Support

extension WebAddress {
    /// The address with its host as DNS knows it: `xn--bcher-kva.example` for `bücher.example`.
    ///
    /// libcurl would convert it too, but by the process's locale, and only after cookies, credentials and pauses had
    /// been judged by another spelling.
    package func withASCIIHost() throws -> WebAddress {
        let isIPv6 = host.utf8.first == UInt8(ascii: "[")
        let isPlain = host.utf8.allSatisfy { $0 < 0x80 && $0 != "%" }
        if isPlain || isIPv6 { return self }

        // Some characters map to `/` or `@`, which would make the address name another host.
        guard let converted = try IDN2().ascii(of: host.percentDecoded), converted.isHostName else {
            throw AggError(.failed, "`\(host.singleLine)` is not a host name.", remedy: "Check how it is spelled.")
        }
        var address = self
        address.host = converted
        return address
    }
}

extension String {
    fileprivate var isHostName: Bool { !isEmpty && utf8.allSatisfy { $0.isAlphanumeric || "-._".utf8.contains($0) } }
}

/// libidn2, which libcurl brings along. Like libcurl, it is loaded only when needed.
private struct IDN2 {
    private typealias Output = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>
    private typealias Lookup = @convention(c) (UnsafePointer<CChar>, Output, Int32) -> Int32

    private static let normalizing: Int32 = 1
    private static let transitional: Int32 = 4
    private static let nontransitional: Int32 = 8

    private let lookup: Lookup

    init() throws {
        guard let library = dlopen("libidn2.so.0", RTLD_LAZY), let symbol = dlsym(library, "idn2_lookup_u8") else {
            throw AggError(
                .failed, "International host names need libidn2, which could not be loaded.",
                remedy: "Install it: on Debian, the package libidn2-0. Or write the host in its xn-- form.")
        }
        lookup = unsafeBitCast(symbol, to: Lookup.self)
    }

    /// Tries today's rules and then the older ones, as libcurl does.
    func ascii(of name: String) -> String? {
        guard !name.utf8.contains(0) else { return nil }
        return ascii(of: name, by: Self.nontransitional) ?? ascii(of: name, by: Self.transitional)
    }

    private func ascii(of name: String, by rules: Int32) -> String? {
        var output: UnsafeMutablePointer<CChar>?
        defer { free(output) }
        guard lookup(name, &output, Self.normalizing | rules) == 0, let output else { return nil }
        return String(cString: output)
    }
}
