import AggKit
import Platform
import Support

/// The one cookie jar, shared through a private file with every other `agg` process.
///
/// Saving replays this process's changes onto the file as it then is, so it never undoes another process's
/// login or brings back a cookie that another's logout removed.
package actor CookieJar {
    private struct Change {
        let identity: Cookie.Identity
        let replacement: Cookie?
        /// Whether the change only renews a cookie, and so lapses if that cookie has gone.
        var isRenewal = false
    }

    private let file: Path
    private let clock: any WallClock
    private var cookies: [Cookie.Identity: Cookie] = [:]
    private var loadedVersion: String?
    private var unsaved: [Change] = []

    init(file: Path, clock: any WallClock) {
        self.file = file
        self.clock = clock
    }

    package func value(named name: String, for host: String) throws -> String? {
        try cookies(for: host).first { $0.identity.name == name }?.value
    }

    package func hasCookies(for host: String) throws -> Bool { try !cookies(for: host).isEmpty }

    /// Stores a cookie, or removes it when `value` is `nil`.
    package func setValue(_ value: String?, named name: String, for host: String) throws {
        let cookie = value.flatMap { Cookie(name: name, value: $0, host: host, now: clock.now) }
        if value != nil, cookie == nil {
            throw AggError(
                .loginRequired, "That is not a cookie's value.", remedy: "Copy the value alone, as one word.")
        }
        let old = try cookies(for: host).filter { $0.identity.name == name }
        unsaved += old.map { Change(identity: $0.identity, replacement: nil) }
        if let cookie { unsaved.append(Change(identity: cookie.identity, replacement: cookie)) }
        try save()
    }

    package func removeCookies(for hosts: Set<String>) throws {
        for host in hosts { unsaved += try cookies(for: host).map { Change(identity: $0.identity, replacement: nil) } }
        try save()
    }

    /// Writes what responses have changed since the last save.
    package func save() throws {
        guard !unsaved.isEmpty else { return }
        try (file + ".lock").withLock { _ in
            try load()
            // A writer killed midway leaves its temporary file, and with it a copy of the cookies.
            for leftover in file.parent.children where leftover.name.hasPrefix(".\(file.name).") {
                try leftover.remove()
            }
            let lines = cookies.values.filter { !$0.isExpired(at: clock.now) }.map(\.line).sorted()
            try file.write((["# Netscape HTTP Cookie File"] + lines).joined(separator: "\n") + "\n")
            loadedVersion = file.status?.version
            unsaved = []
        }
    }

    func cookies(for host: String) throws -> [Cookie] {
        if file.status?.version != loadedVersion { try load() }
        return cookies.values.filter { $0.applies(to: host) && !$0.isExpired(at: clock.now) }
    }

    /// Notes that a response turned the cookies `offered` into `resulting`.
    func record(offered: [Cookie], resulting: [Cookie]) {
        let kept = resulting.filter { !$0.isExpired(at: clock.now) }
        let (before, after) = (Set(offered.map(\.identity)), Set(kept.map(\.identity)))
        let changes =
            before.subtracting(after).map { Change(identity: $0, replacement: nil) }
            + kept.filter { !offered.contains($0) }.map {
                Change(identity: $0.identity, replacement: $0, isRenewal: before.contains($0.identity))
            }
        unsaved += changes
        apply(changes)
    }

    private func load() throws {
        let version = file.status?.version
        let stored = (try file.readText() ?? "").lines.compactMap(Cookie.init(line:))
        cookies = Dictionary(stored.map { ($0.identity, $0) }) { $1 }
        loadedVersion = version
        apply(unsaved)
    }

    private func apply(_ changes: [Change]) {
        for change in changes where !change.isRenewal || cookies[change.identity] != nil {
            cookies[change.identity] = change.replacement
        }
    }
}
