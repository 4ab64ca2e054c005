import Actions
import AggKit
import Host
import Model
import Support

/// The line that the user is typing, if there is one, and the sources that a search or a login goes to.
struct PromptPane: Sendable {
    /// What the user asked for at a prompt, where that takes another pane.
    enum Answer {
        case jump(String, choice: Int)
        case search(Place)
        case findInText(String)
        case link(Int?)
        case pipe(command: String)
        case mute(MuteOffer)
        case edit(Feed, Action)
        case remove(Feed)
        case perform(Action)
    }

    private static let draftKept = "Not posted. The draft is kept for next time."
    private static let mostAnswersKept = 50

    private(set) var current: Prompt?
    var sources: SourceChoices

    init(sources: SourceChoices) { self.sources = sources }

    mutating func ask(_ purpose: Prompt.Purpose, text: String = "") { current = Prompt(purpose, text: text) }

    mutating func paste(_ text: String) { current?.insert(text) }

    mutating func beginSiteSearch(in context: inout Context) { ask(siteSearch(in: &context)) }

    /// - Parameter places: The lists that a jump chooses among.
    mutating func press(_ key: String, places: SidebarPane, in context: inout Context) -> Answer? {
        guard let prompt = current else { return nil }
        switch (key, prompt.purpose) {
        case ("escape", let purpose):
            current = nil
            context.status.clear()
            if case .post = purpose { context.say(Self.draftKept) }
        case ("enter", _):
            current = nil
            context.status.clear()
            return submit(prompt, in: &context)
        case ("tab", .find):
            let purpose = siteSearch(in: &context)
            current?.purpose = purpose
        case ("tab", .search): current?.purpose = .find
        case ("up", .search(var search)):
            search.order = SearchRequest.Order.allCases.element(after: search.order)
            current?.purpose = .search(search)
        case ("down", .search(var search)):
            search.span = SiteSearch.spans.element(after: search.span)
            current?.purpose = .search(search)
        case ("ctrl-n", .search(var search)):
            search.source = sources.chooseNext(for: .search)
            current?.purpose = .search(search)
        case ("ctrl-n", .login(let form)) where form.isUntouched:
            ask(.login(sources.loginForm(of: sources.chooseNext(for: .accounts))))
        case ("ctrl-o", .login(let form)): if let url = form.url { context.emit(.browse(url)) }
        case ("ctrl-y", .login(let form)):
            guard let url = form.url else { break }
            context.emit(.copy(url))
            context.say("Copied the address.")
        case ("down", .jump), ("tab", .jump), ("up", .jump):
            let choice = prompt.choice + (key == "up" ? -1 : 1)
            current?.choice = max(min(choice, places.matches(for: prompt.text).count - 1), 0)
        case ("down", .post(let preview)), ("up", .post(let preview)):
            let line = prompt.choice + (key == "up" ? -1 : 1)
            current?.choice = max(min(line, preview.lines(in: context).count - 1), 0)
        case ("e", .post(let preview)) where prompt.text.isEmpty:
            current = nil
            context.emit(preview.revising)
        case ("up", _), ("ctrl-p", _), ("down", _), ("ctrl-n", _):
            guard let name = prompt.historyName else { break }
            current?.recall(older: key == "up" || key == "ctrl-p", from: context.uiState.answers[name, default: []])
        case (_, .mute(let offers)):
            guard let number = Int(key), offers.indices.contains(number - 1) else { break }
            current = nil
            return .mute(offers[number - 1])
        default: current?.edit(with: key)
        }
        return nil
    }

    private mutating func submit(_ prompt: Prompt, in context: inout Context) -> Answer? {
        let text = prompt.text.trimmed
        keep(text, for: prompt, in: &context)
        switch prompt.purpose {
        case .jump: return .jump(text, choice: prompt.choice)
        case .mute(let offers): return .mute(offers[0])
        case .note(let person):
            let fits = check(prompt, in: &context) { _ = try People.note(from: text) }
            return fits ? .perform(.note(text, on: person)) : nil
        case .remove(let feed): return prompt.isYes ? .remove(feed) : nil
        case .feedText(let action, let feed):
            guard case .text(let input) = action.declaration.input, text != feed[keyPath: input.value].trimmed else {
                return nil
            }
            return action == .address && text.isEmpty ? nil : .edit(feed, input.action(feed, text))
        case .post(let preview):
            context.say(prompt.isYes ? "Posting…" : Self.draftKept)
            return prompt.isYes ? .perform(preview.sending) : nil
        case .confirm(let action): return prompt.isYes ? .perform(action.confirmed) : nil
        case .setting(let setting):
            let isValid = check(prompt, in: &context) { if !text.isEmpty { _ = try setting.validated(text) } }
            if isValid { context.emit(.set(setting, text.nonBlank)) }
        case .login(let form): answer(form, with: prompt.text, in: &context)
        case _ where text.isEmpty: break
        case .find: return check(prompt, in: &context) { _ = try Query(text) } ? .search(.found(text)) : nil
        case .search(var search):
            search.words = text
            return .search(.searched(search))
        case .findInText: return .findInText(text)
        case .addFeed:
            context.say("Looking for the feed…")
            return .perform(.subscribe(text))
        case .pollVote(let options, let source):
            guard let number = Int(text), (1...options.count).contains(number) else {
                context.say("The options are numbered 1 to \(options.count).")
                return nil
            }
            let option = options[number - 1]
            let target = ItemTarget(key: ItemKey(source: source, id: option.id))
            return .perform(.item(.vote, isOn: !option.upvoted, .target(target)))
        case .pipe: return .pipe(command: text)
        case .link: return .link(Int(text))
        }
        return nil
    }

    /// Runs `test`. If that throws, the prompt opens again with the reason.
    private mutating func check(_ prompt: Prompt, in context: inout Context, test: () throws -> Void) -> Bool {
        do {
            try test()
            return true
        } catch {
            current = prompt
            context.fail(AggError(.misuse, AggError(error).problem))
            return false
        }
    }

    /// Adds an answer to those that the up key recalls, unless it holds a secret.
    private func keep(_ text: String, for prompt: Prompt, in context: inout Context) {
        guard let name = prompt.historyName, !text.isEmpty, text == text.redacted else { return }
        let answers = context.uiState.answers[name, default: []].filter { $0 != text } + [text]
        context.uiState.answers[name] = answers.suffix(Self.mostAnswersKept)
    }

    private func siteSearch(in context: inout Context) -> Prompt.Purpose {
        context.emit(.findSources(.search))
        return .search(SiteSearch(source: sources.current(for: .search)))
    }

    // MARK: Logging in

    mutating func beginLogin(in context: inout Context) {
        context.emit(.findSources(.accounts))
        ask(.login(sources.loginForm(of: sources.current(for: .accounts))))
    }

    /// The prompt opens at once, and may learn only afterwards that its source asks for something else.
    mutating func receive(loginForms: [LoginForm]) {
        sources.loginForms = loginForms
        guard case .login(let form)? = current?.purpose, form.isUntouched, form.alternative != nil else { return }
        let purpose = Prompt.Purpose.login(sources.loginForm(of: form.source))
        current?.purpose = purpose
    }

    mutating func continueLogin(_ form: LoginForm, in context: inout Context) {
        context.status.clear()
        if form.url == nil, let text = form.text { context.say(text) }
        ask(.login(form))
    }

    private mutating func answer(_ form: LoginForm, with text: String, in context: inout Context) {
        if text.trimmed.isEmpty, let alternative = form.alternative { return ask(.login(alternative)) }
        var form = form
        do {
            if let question = form.questions.first { try form.answer(question, with: text) }
        } catch {
            context.fail(AggError(error))
        }
        guard form.questions.isEmpty else { return ask(.login(form)) }
        context.say("Logging in…")
        context.emit(.submit(form))
    }
}
