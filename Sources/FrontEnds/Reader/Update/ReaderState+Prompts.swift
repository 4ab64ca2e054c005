import AggKit
import Model

extension ReaderState {
    mutating func answerPrompt(with key: String) {
        switch (key, prompt?.purpose) {
        case ("escape", .post):
            prompt = nil
            notice = Self.draftKept
        case ("escape", _):
            prompt = nil
            notice = nil
        case ("enter", _):
            notice = nil
            if let prompt = prompt.take() { submit(prompt) }
        case ("tab", .find):
            let purpose = siteSearchPurpose()
            prompt?.purpose = purpose
        case ("tab", .search): prompt?.purpose = .find
        case ("up", .search(var search)):
            search.order = SearchRequest.Order.allCases.element(after: search.order)
            prompt?.purpose = .search(search)
        case ("down", .search(var search)):
            search.span = SiteSearch.spans.element(after: search.span)
            prompt?.purpose = .search(search)
        case ("ctrl-n", .search(var search)):
            search.source = sources.chooseNext(for: .search)
            prompt?.purpose = .search(search)
        case ("ctrl-n", .user):
            let source = sources.chooseNext(for: .accounts)
            prompt?.purpose = .user(source: source)
        default: prompt?.edit(with: key)
        }
    }

    mutating func askForUser() {
        emit(.findSources(.accounts))
        prompt = Prompt(.user(source: sources.current(for: .accounts)))
    }

    mutating func siteSearchPurpose() -> Prompt.Purpose {
        emit(.findSources(.search))
        return .search(SiteSearch(source: sources.current(for: .search)))
    }

    private static let draftKept = Notice("Not posted. The draft is kept for next time.")

    private mutating func submit(_ answered: Prompt) {
        let text = answered.text.trimmed
        switch answered.purpose {
        case .user(let source):
            prompt = Prompt(text.isEmpty ? .cookie(source: source) : .password(source: source, user: text))
        case .post(let draft):
            guard ["y", "yes"].contains(text.lowercased()) else {
                notice = Self.draftKept
                return
            }
            notice = Notice("Posting…")
            emit(.post(draft))
        case .setting(let setting):
            validating(answered) { _ = text.isEmpty ? text : try setting.validated(text) }
            if prompt == nil { emit(.set(setting, text.nonBlank)) }
        case _ where text.isEmpty: break
        case .find:
            validating(answered) { _ = try Query(text) }
            if prompt == nil { search(.found(text)) }
        case .search(var request):
            request.words = text
            search(.searched(request))
        case .findInText:
            detail?.reading?.search = Reading.Search(words: text)
            guard detail?.reading?.findMatch(1) == false else { return }
            detail?.reading?.search = nil
            notice = Notice("“\(text)” is not in this text.")
        case .addFeed:
            notice = Notice("Looking for the feed…")
            emit(.add(feed: text))
        case .pipe: emit(.pipe(command: text, text: pipedText))
        case .link: followLink(Int(text))
        case .password(let source, let user): logIn(to: source, with: .password(user: user, password: answered.text))
        case .cookie(let source): logIn(to: source, with: .cookie(value: text))
        }
    }

    /// Reopens the prompt, with the reason, if `check` throws.
    private mutating func validating(_ answered: Prompt, _ check: () throws -> Void) {
        do {
            try check()
        } catch {
            prompt = answered
            notice = Notice(AggError(.misuse, AggError(error).problem))
        }
    }

    private mutating func search(_ place: Place) {
        focus = .stories
        go(to: place)
    }

    private mutating func logIn(to source: String, with credentials: Credentials) {
        notice = Notice("Logging in…")
        emit(.logIn(source: source, credentials))
    }
}
