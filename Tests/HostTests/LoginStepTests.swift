import AggKit
import Model
import StandIn
import Synchronization
import Testing

@testable import Host

/// A site whose second step needs a cookie from the first, and that is slow to take a reply if a test says so.
private final class TwoStepSource: AccountSource, ReplySource {
    let descriptor = SourceDescriptor(name: "gate", title: "Gate")
    let loginQuestions: [LoginQuestion] = [.user(), .password()]
    let attempts = Mutex<[ReplyRequest]>([])
    let latch = Mutex<Latch?>(nil)

    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        try await latch.withLock { $0 }?.pass()
        try await context.secrets.setValue("renewed", for: "token")
        return Page(items: [])
    }

    func logIn(_ request: LoginRequest, in context: SourceContext) async throws -> LoginStep {
        guard request[.code()] != nil else {
            try await context.cookies.setCookie("half", named: "step", for: "gate.test")
            return .ask(.code("Code\u{1B}[2J"), url: "javascript:alert(1)", state: "kept")
        }
        let cookie = try await context.cookies.cookie(named: "step", for: "gate.test")
        try await context.secrets.setValue("first", for: "token")
        return .loggedIn(
            as: [request[.user()], request[.password()], request.state, cookie].map { $0 ?? "-" }.joined(separator: "/")
        )
    }

    func logOut(in context: SourceContext) {}

    func currentUser(in context: SourceContext) -> String? { nil }

    func post(_ reply: ReplyRequest, in context: SourceContext) async throws {
        attempts.withLock { $0.append(reply) }
        try await latch.withLock { $0 }?.pass()
        if reply.text.hasSuffix("?") { throw AggError(.unreachable, "No answer came.") }
    }
}

@Suite struct LoginStepTests {
    private let source = TwoStepSource()
    private let device: Device
    private let host: Aggregator

    init() throws {
        device = try Device()
        host = try device.process { [source] in $0.sources = [source] }
    }

    private var accounts: Accounts { host.accounts }

    private func otherProcess() throws -> Aggregator { try device.process { $0.sources = [source] } }

    private func submit(_ form: LoginForm, _ answers: String...) async throws -> Accounts.Progress {
        var form = form
        for (question, answer) in zip(form.questions, answers) { try form.answer(question, with: answer) }
        return try await accounts.submit(form)
    }

    private func secondStep() async throws -> LoginForm {
        let progress = try await submit(accounts.form(for: "gate"), " ann ", "pass ")
        guard case .asks(let form) = progress else { throw AggError(.failed, "Nothing more was asked.") }
        return form
    }

    private func draft() async throws -> Draft {
        try await host.replies.draft(.reply, for: ItemTarget(key: ItemKey("gate:1")))
    }

    @Test func aStepBringsAllThatCameBeforeAndNothingUnsafe() async throws {
        let form = try await secondStep()
        #expect(form.url == nil && !form.questions[0].label.contains("\u{1B}"))
        #expect(try accounts.loggedInSources().isEmpty)
        _ = try await submit(form, "1")
        #expect(try accounts.remembered().map(\.user) == ["ann/pass /kept/half"])
    }

    @Test func aTokenThatIsRenewedDuringALogoutIsNotKept() async throws {
        _ = try await submit(secondStep(), "1")
        let latch = Latch()
        source.latch.withLock { $0 = latch }
        async let preview = host.previews.preview("gate:home")
        try await latch.waitForArrival()
        #expect(try await otherProcess().accounts.logOut(of: "gate") == nil)
        latch.open()
        let outcome = try? await preview
        #expect(outcome == nil)
        #expect(try host.sources.secrets(of: "gate").value(for: "token") == nil)
    }

    @Test func onlyTheSameWordsAreARepeatInAnyProcess() async throws {
        let draft = try await draft()
        for text in ["Why?", "Why?", "How?"] {
            try draft.write(text)
            let error = await #expect(throws: AggError.self) { try await otherProcess().replies.post(draft) }
            #expect(error?.kind == .unreachable)
        }
        let attempts = source.attempts.withLock { $0 }
        #expect(attempts.map(\.isRepeat) == [false, true, false])
        #expect(attempts[0].key == attempts[1].key && attempts[1].key != attempts[2].key)
    }

    @Test func aDraftIsPostedByOneProcessAndLaterWordsAreKept() async throws {
        let draft = try await draft()
        try draft.write("First")
        let latch = Latch()
        source.latch.withLock { $0 = latch }
        async let posting: Void = host.replies.post(draft)
        try await latch.waitForArrival()
        try draft.write("Second")
        let error = await #expect(throws: AggError.self) { try await otherProcess().replies.post(draft) }
        #expect(error?.problem.contains("being posted already") == true)
        latch.open()
        try await posting
        #expect(source.attempts.withLock { $0.map(\.text) } == ["First"])
        #expect(try draft.text() == "Second")
    }
}
