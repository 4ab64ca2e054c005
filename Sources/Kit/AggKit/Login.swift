/// A source whose login needs more than a name and a password: a server, a second factor, a code to paste.
///
/// The source keeps nothing between steps. Each brings every answer so far, and the ``LoginStep/state`` of the last.
public protocol SteppedLoginSource: AccountSource {
    /// What to ask before the first step. It must not be empty.
    var loginQuestions: [LoginQuestion] { get }

    /// Starts a session, or asks for more. A refusal is an ``AggError`` of kind `loginRequired`.
    func logIn(_ request: LoginRequest, in context: SourceContext) async throws -> LoginStep
}

extension SteppedLoginSource {
    /// For a caller that knows only of passwords.
    public func logIn(_ credentials: Credentials, in context: SourceContext) async throws -> String {
        let needsMore = AggError(.loginRequired, "This login takes more than a password.", remedy: "Upgrade agg.")
        guard case .password(let user, let password) = credentials else { throw needsMore }
        let answers = [LoginQuestion.user().name: user, LoginQuestion.password().name: password]
        guard let name = try await logIn(LoginRequest(answers: answers), in: context).user else { throw needsMore }
        return name
    }
}

/// One thing that the user is asked for.
public struct LoginQuestion: Sendable, Hashable {
    /// The key of its answer. Those of the four ready-made questions have flags of their own in `agg login`.
    public var name: String
    public var label: String
    /// Whether what is typed is hidden, and taken with any white space around it.
    public var isSecret: Bool
    public var example: String?

    public init(name: String, label: String, isSecret: Bool = false, example: String? = nil) {
        self.name = name
        self.label = label
        self.isSecret = isSecret
        self.example = example
    }

    public static func server(example: String? = nil) -> LoginQuestion {
        LoginQuestion(name: "server", label: "Server", example: example)
    }

    public static func user(_ label: String = "User", example: String? = nil) -> LoginQuestion {
        LoginQuestion(name: "user", label: label, example: example)
    }

    public static func password(_ label: String = "Password") -> LoginQuestion {
        LoginQuestion(name: "password", label: label, isSecret: true)
    }

    public static func code(_ label: String = "Code") -> LoginQuestion { LoginQuestion(name: "code", label: label) }
}

extension LoginQuestion: Codable {
    private enum CodingKeys: String, CodingKey {
        case name, label, example
        case isSecret = "secret"
    }

    public init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        let name = try fields.decode(String.self, forKey: .name)
        // A password is never shown for want of a key.
        let isSecret: Bool = try fields[.isSecret] ?? (name == Self.password().name)
        try self.init(name: name, label: fields[.label] ?? name, isSecret: isSecret, example: fields[.example])
    }
}

/// What the user has answered so far.
public struct LoginRequest: Sendable, Hashable, Codable {
    /// By ``LoginQuestion/name``.
    public var answers: [String: String]
    /// The ``LoginStep/state`` of the step before.
    public var state: String?

    public init(answers: [String: String], state: String? = nil) {
        self.answers = answers
        self.state = state
    }

    /// The answer to a question that may not have been asked yet.
    public subscript(question: LoginQuestion) -> String? { answers[question.name] }

    /// The answer to a question that has been asked.
    public func answer(to question: LoginQuestion) throws -> String {
        guard let answer = self[question] else { throw AggError(.misuse, "The login needs a \(question.name).") }
        return answer
    }

    /// The host that was given as the server, whether alone, in an address or in `@user@host`.
    public func server() throws -> String {
        let text = try answer(to: .server())
        let handle = text.removingPrefix("@") ?? text
        let place = handle.contains("/") ? text : handle.cut(at: "@")?.after ?? text
        guard let address = WebAddress(pasted: place) else {
            throw AggError(.misuse, "That is not a server's name.", remedy: "Give one such as social.example.org.")
        }
        return address.authority
    }
}

/// What came of one step of a login: a session, or more questions.
public struct LoginStep: Sendable, Hashable {
    /// The user's name, once there is a session.
    public var user: String?
    public var questions: [LoginQuestion] = []
    /// A sentence to show before the questions.
    public var text: String?
    /// A web page that the user must visit to be able to answer.
    public var url: String?
    /// What the source needs at the next step. The host holds it only in memory.
    public var state: String?

    public static func loggedIn(as user: String) -> LoginStep { LoginStep(user: user) }

    public static func ask(_ questions: LoginQuestion..., text: String? = nil, url: String? = nil, state: String? = nil)
        -> LoginStep
    {
        LoginStep(questions: questions, text: text, url: url, state: state)
    }
}

extension LoginStep: Codable {
    private enum CodingKeys: String, CodingKey {
        case user, questions, text, url, state
    }

    public init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        user = try fields[.user]
        questions = try fields[.questions] ?? []
        text = try fields[.text]
        url = try fields[.url]
        state = try fields[.state]
    }
}
