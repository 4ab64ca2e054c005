import AggKit
import Host
import Model
import Support

extension ReaderState {
    /// The address that the login on the screen needs the user to visit.
    var loginAddress: String? { if case .login(let form)? = prompt?.purpose { form.url } else { nil } }

    mutating func beginLogin() {
        emit(.findSources(.accounts))
        prompt = Prompt(firstQuestion(of: sources.current(for: .accounts)))
    }

    mutating func beginLoginToNextSource() { prompt = Prompt(firstQuestion(of: sources.chooseNext(for: .accounts))) }

    /// The prompt opens at once, and may learn only afterwards that its source asks for something else.
    mutating func take(loginForms: [LoginForm]) {
        sources.loginForms = loginForms
        guard case .user(let source)? = prompt?.purpose else { return }
        let purpose = firstQuestion(of: source)
        prompt?.purpose = purpose
    }

    mutating func answer(_ form: LoginForm, with text: String) {
        var form = form
        do {
            if let question = form.questions.first { try form.answer(question, with: text) }
        } catch {
            notice = Notice(AggError(error))
        }
        guard form.questions.isEmpty else {
            prompt = Prompt(.login(form))
            return
        }
        notice = Notice("Logging in…")
        emit(.submit(form))
    }

    mutating func logIn(to source: String, with credentials: Credentials) {
        notice = Notice("Logging in…")
        emit(.logIn(source: source, credentials))
    }

    /// Fetches the list that was waiting for a login, or else the source's feeds, which a login makes due.
    mutating func retryAfterLogin() {
        guard list.failure?.kind == .loginRequired else { return refresh(isForced: false) }
        guard case .feed(let key) = list.place else { return refresh(isForced: true) }
        emit(.visit(key, text: key.description))
    }

    private func firstQuestion(of source: String) -> Prompt.Purpose {
        sources.loginForms.first { $0.source == source }.map(Prompt.Purpose.login) ?? .user(source: source)
    }
}
