import AggKit
import FoundationEssentials
import Platform
import Secrets

/// Who may use the server.
struct Access: Sendable, Codable {
    /// Signs addresses, sign-in links and the apps' token. It changes with the password, which so ends them all.
    var key = Secrets.newToken()
    var password: PasswordHash?
    /// The oldest first.
    var signIns: [SignIn] = []
}

/// One browser's right to come in.
package struct SignIn: Sendable, Hashable, Codable {
    /// Of the token in its cookie.
    package let digest: String
    /// In Unix seconds.
    package let began: Int
    /// Words by which its owner will know it.
    package let device: String
}

/// The ``Access`` on disk, which another process may change at any time.
package struct AccessFile: Sendable {
    private let file: Path
    private let cached: CachedFile<Access?>

    package init(_ file: Path) throws {
        try Secrets.prepare()
        self.file = file
        cached = CachedFile(file, load: Self.load)
    }

    package var hasPassword: Bool { get throws { try read().password != nil } }

    /// A secret to sign addresses with.
    package var key: String { get throws { try read().key } }

    /// Ends every sign-in too. It blocks while the hash is made, and mends a damaged file.
    package func setPassword(_ password: String) throws {
        let access = Access(password: try PasswordHash(of: password))
        try (file + ".lock").withLock { _ in try file.write(access.jsonText()) }
    }

    func read() throws -> Access { try cached.read() ?? update { _ in } }

    @discardableResult
    func update(_ change: (inout Access) throws -> Void) throws -> Access {
        try (file + ".lock").withLock { _ in
            var access = try Self.load(file) ?? Access()
            try change(&access)
            try file.write(access.jsonText())
            return access
        }
    }

    private static func load(_ file: Path) throws -> Access? {
        guard file.exists else { return nil }
        let damage = AggError(
            .unreadable, "The server's list of sign-ins is damaged.", remedy: "`agg serve password` begins a new one.")
        do {
            let access = try Access(json: file.read())
            guard access.key.utf8.count == Access().key.utf8.count else { throw damage }
            return access
        } catch is DecodingError {
            throw damage
        }
    }
}
