import AggKit
import Platform

/// Who is logged in to each source, and which hosts hold that session.
struct Logins: Sendable {
    struct Login: Codable, Sendable, Hashable {
        let user: String
        let hosts: Set<String>
        /// The servers that the user named, which may be on their own network. Releases up to 1.1.0 did not record them.
        var servers: Set<String>?
    }

    private let file: JSONFile<Login>
    private let cached: CachedFile<[String: Login]>

    init(file path: Path) {
        file = JSONFile(file: path)
        cached = CachedFile(path) { try JSONFile(file: $0).read() }
    }

    /// By the source's name.
    func all() throws -> [String: Login] { try cached.read() }

    func set(_ login: Login?, for source: String) throws { try file.set(login, for: source) }

    func session(on source: String) throws -> LoginState {
        LoginState(source: source, user: try all()[source]?.user, logins: self)
    }
}

/// Who was logged in to a source when something was asked of it.
///
/// A logout ends the session and then clears the library, so an answer that is checked inside its transaction is
/// either cleared with the rest or never stored.
struct LoginState: Sendable {
    let source: String
    let user: String?
    fileprivate let logins: Logins

    /// Whether a response may still be stored: the same user is logged in, or nobody was and so it is public.
    var isCurrent: Bool {
        get throws { try user == nil || logins.all()[source]?.user == user }
    }

    func requireCurrent() throws {
        guard try isCurrent else {
            throw AggError(.failed, "You logged out of \(source) while this was being fetched.")
        }
    }
}
