import Platform

/// Who is logged in to each source, and which hosts hold that session.
struct Logins: Sendable {
    struct Login: Codable, Sendable {
        let user: String
        let hosts: Set<String>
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
}
