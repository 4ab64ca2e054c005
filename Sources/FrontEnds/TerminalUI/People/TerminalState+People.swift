import Actions
import AggKit
import Model
import Preferences

/// The keys that concern a person: their profile, the note on them, and their comments in a thread.
extension TerminalState {
    private static let noAuthor = "No author is named here."

    /// The author of the selected comment, or else of the item in hand.
    private var author: Person? {
        if let comment { return comment.person }
        return item?.person
    }

    mutating func openAuthorsProfile() {
        guard let author else { return context.say(Self.noAuthor) }
        openProfile(.person(author))
    }

    mutating func openProfile(_ request: ProfileRequest) {
        sheet = SheetPane(.profile, in: &context)
        sheet?.profile = ProfileSheet(request)
        context.emit(.loadProfile(request))
    }

    mutating func askForNoteOnAuthor() {
        guard let author else { return context.say(Self.noAuthor) }
        awaitsNote = true
        context.emit(.findNote(author))
    }

    mutating func receive(note: Result<String?, AggError>, on person: Person) {
        awaitsNote = false
        switch note {
        case .success(let text): prompts.ask(.note(person), text: text ?? "")
        case .failure(let error):
            // The keys that have waited were meant as the note's words.
            keysAhead = []
            context.fail(error)
        }
    }

    mutating func toggleOnlyAuthor() {
        guard context.focus == .story, story.reading?.thread != nil else {
            return context.say("That works in a thread. \(context.key(for: .thread)) opens the comments.")
        }
        guard story.reading?.authorFilter == nil else { return story.showOnly(nil, in: &context) }
        guard let author else { return context.say(Self.noAuthor) }
        story.showOnly(author, in: &context)
    }

    mutating func performInProfile(_ action: KeyAction) {
        guard case .screen(let key) = action, let page = sheet?.profile else { return }
        switch (key, page.model) {
        case (.back, _), (.profile, _): sheet = nil
        case (.undo, _), (.redo, _), (.help, _), (.login, _): perform(key)
        case (.ownProfile, let model): openProfile(.own(after: model?.isOwn == true ? model?.person : nil))
        case (.refresh, let model?): openProfile(.person(model.person))
        case (.mute, let model?): perform(.mutePerson(model.person, isOn: !model.isMuted))
        case (.note, let model?): prompts.ask(.note(model.person), text: model.note ?? "")
        case (.browser, let model?): if let url = model.profile?.url { context.openInBrowser(url) }
        case (.open, _), (.unfold, _): if let feed = page.selectedFeed { open(feed) }
        case (.add, _): if let feed = page.selectedFeed { follow(feed) }
        default: sheet?.profile?.move(by: key, in: context)
        }
    }

    /// - Parameter isLoading: Whether the site has yet to answer.
    mutating func receive(_ result: Result<ProfileModel, AggError>, for request: ProfileRequest, isLoading: Bool) {
        guard sheet?.profile?.request == request else { return }
        switch result {
        case .success(let model):
            sheet?.profile?.model = model
            sheet?.profile?.isLoading = isLoading
        case .failure(let error):
            sheet = nil
            context.fail(error)
        }
    }

    mutating func receive(_ marks: PersonMarks) {
        story.apply(marks)
        sheet?.profile?.model?.apply(marks)
    }

    private mutating func open(_ feed: ProfileModel.FeedOffer) {
        sheet = nil
        context.focus = .list
        navigate(.go(.feed(feed.key)))
        if !feed.isFollowed { list.visit(feed.key, text: feed.key.description, in: &context) }
    }

    private mutating func follow(_ feed: ProfileModel.FeedOffer) {
        guard !feed.isFollowed else { return context.say("You follow that already.") }
        context.say("Fetching the feed…")
        perform(.subscribe(feed.key.description))
    }
}
