import Actions
import AggKit
import Markup
import Model
import Preferences
import Rendering
import Support

/// The right pane: the item that is open or previewed, and the way back from the links that were followed.
struct StoryPane: Sendable {
    private(set) var current: OpenStory?
    /// What was being read before each link that has been followed.
    private var history: [OpenStory] = []
    /// The number of the latest request for a side.
    private(set) var ticket = 0
    /// Where each thread was left, by its story. One may be opened again before the library has that.
    private var positions: [ItemKey: ThreadPosition] = [:]
    /// The comments that have been acted on here, whose marks follow the library as the rows' do.
    private var changedComments: Set<ItemKey> = []
    /// The new comments that have been on the screen. They keep their marks until their thread is loaded again.
    private var seenComments: Set<ItemKey> = []

    var reading: Reading? { current?.reading }
    var isOnlyPreviewing: Bool { current?.isPreview ?? true }

    var keysOnScreen: KeysOnScreen {
        let stories = (history + [current]).compactMap { $0?.reading?.story.key }
        let comments = changedComments.isEmpty ? [] : changedComments.intersection(reading?.entries.map(\.key) ?? [])
        return KeysOnScreen(stories: stories, comments: comments)
    }

    // MARK: Opening

    mutating func open(_ request: StoryRequest, in context: inout Context) {
        current = OpenStory(request)
        context.focus = .story
        load(in: &context)
    }

    /// Previews the list's selected item, unless another is being read.
    mutating func preview(_ selected: StoredItem?, in context: inout Context) {
        let showsSelection = current?.key == selected?.key && (current == nil) == (selected == nil)
        guard context.focus != .story, !showsSelection else { return }
        current = selected.map { OpenStory(StoryRequest(.item(ItemTarget($0)), side: .preview)) }
        history = []
        load(in: &context)
    }

    /// Shows another side of the item that is open or previewed.
    mutating func show(_ side: StoryRequest.Side, in context: inout Context) {
        guard let current else { return }
        if current.isShowing(side) {
            context.focus = .story
        } else {
            open(StoryRequest(current.request.subject, side: side), in: &context)
        }
    }

    /// The thread after the one on show, or the first if none is. Says so if there is no other.
    func nextDiscussion(in context: inout Context) -> StoryRequest.Side? {
        guard let model = current?.model, model.thread != nil else { return .thread(nil) }
        guard model.discussions.count > 1 else {
            context.say("No other discussion of this item is known.")
            return nil
        }
        return .thread(model.nextDiscussion)
    }

    /// - Parameter isFresh: Whether to ask the site even if the library's copy of the thread is young.
    mutating func reload(isFresh: Bool = true, in context: inout Context) {
        current?.beginReloading(isFresh: isFresh)
        load(in: &context)
    }

    mutating func followLink(_ number: Int?, in context: inout Context) {
        let links = reading?.links ?? []
        guard let number, number > 0, number <= links.count else {
            return context.say("The links here are numbered 1 to \(links.count).")
        }
        follow(links[number - 1], in: &context)
    }

    mutating func forgetHistory() { history = [] }

    private mutating func follow(_ link: String, in context: inout Context) {
        guard context.settings[.openLinks] == .reader, let current else { return context.openInBrowser(link) }
        history.append(current)
        open(StoryRequest(.link(link), side: .best), in: &context)
    }

    private mutating func leave(in context: inout Context) {
        guard let earlier = history.popLast() else {
            context.focus = .list
            return
        }
        current = earlier
        load(in: &context)
    }

    private mutating func load(in context: inout Context) {
        ticket += 1
        if let current, current.isLoading { context.emit(.load(ticket: ticket, current.request)) }
    }

    // MARK: Answers

    /// - Parameter excerpts: Where a search matched each item. A thread opens at the comment that matched.
    /// - Returns: What the user now sees, unless that is only a preview or a side that could not be had.
    mutating func receive(
        _ result: Result<LoadedStory, AggError>, excerpts: [ItemKey: Excerpt], in context: inout Context
    )
        -> StoryModel?
    {
        switch result {
        case .failure(let error):
            fail(error, in: &context)
            return nil
        case .success(var loaded):
            if let failure = loaded.model.failure, reading?.thread != nil {
                fail(failure, in: &context)
                return nil
            }
            if let thread = loaded.model.thread {
                loaded.model.thread?.position = positions[thread.story.key] ?? thread.position
                loaded.model.thread?.focus = thread.focus ?? excerpts[thread.story.key]?.comment
            }
            current?.receive(loaded)
            announce(loaded.model, in: &context)
            return isOnlyPreviewing || loaded.model.failure != nil ? nil : loaded.model
        }
    }

    private mutating func fail(_ error: AggError, in context: inout Context) {
        current?.fail(error)
        if reading?.thread != nil { context.fail(error) }
    }

    /// Takes up the marks that the library now has.
    mutating func receive(_ update: ListUpdate) {
        if let key = reading?.story.key, let item = update.items[key] { current?.reading?.story.update(from: item) }
        for comment in update.comments {
            for action in ItemAction.allCases { set(action, to: comment[action], onComment: comment.key) }
        }
    }

    mutating func apply(_ marks: PersonMarks) {
        current?.reading?.apply(marks)
        for index in history.indices { history[index].reading?.apply(marks) }
    }

    mutating func show(_ change: PendingChanges.Change) {
        if reading?.story.isAny(of: change.keys) == true { current?.reading?.story[change.action] = change.isOn }
        guard change.action.appliesToComments, !change.isSweeping else { return }
        for key in change.keys { set(change.action, to: change.isOn, onComment: key) }
    }

    /// Has a comment's marks follow the library from now on.
    mutating func follow(comment key: ItemKey) { changedComments.insert(key) }

    private mutating func set(_ action: ItemAction, to isOn: Bool, onComment key: ItemKey) {
        guard let index = reading?.entries.firstIndex(where: { $0.key == key }) else { return }
        changedComments.insert(key)
        current?.reading?.thread?.entries[index][action] = isOn
    }

    /// Says what there is to know of a side that has just come.
    private func announce(_ model: StoryModel, in context: inout Context) {
        // Under a text, the pane's own message could be out of sight.
        if let failure = model.failure, !model.text.blocks.isEmpty { context.fail(failure) }
        context.status.show(model.notices)
        guard let thread = model.thread, !model.isKeptCopy, context.status.notices.isEmpty else { return }
        let new = thread.entries.count(where: \.isNew)
        if new > 0 {
            context.say("\(new.counting("new comment")). \(context.key(for: .nextNew)) goes to the next.")
        } else if thread.focus == nil, thread.position?.top != nil {
            context.say("This is where you left it. \(context.key(for: .top)) goes to the top.")
        }
    }

    // MARK: Moving

    mutating func perform(_ action: ScreenAction, in context: inout Context) -> Navigation? {
        let response = current?.reading?.perform(action) ?? (action == .back || action == .fold ? .leave : .done)
        switch response {
        case .done: break
        case .leave: leave(in: &context)
        case .goToUnread(let forwards): return .goToUnread(forwards: forwards, opens: true)
        case .noTopLevelComment:
            context.say("No more top-level comments. \(context.key(for: .pageDown)) reads on to the next item.")
        case .noNewComment: context.say("No other comments are new since your last visit.")
        }
        return nil
    }

    /// - Returns: The person whose name was clicked, if it was a name.
    mutating func click(row: Int, column: Int, in context: inout Context) -> Person? {
        guard row >= 0, let visible = reading?.visibleLines.dropFirst(row).first else { return nil }
        current?.reading?.cursor = visible.position.block
        let run = visible.line.run(atCell: column)
        if let link = run?.link {
            follow(link, in: &context)
        } else if let comment = reading?.selectedComment, visible.position.line == 0 {
            if run?.text == comment.comment.author, let person = comment.person { return person }
            _ = current?.reading?.perform(.open)
        }
        return nil
    }

    /// Narrows the thread to one person's comments or, with `nil`, shows all of it again.
    mutating func showOnly(_ person: Person?, in context: inout Context) {
        if let person, reading?.thread?.commentCount(of: person) == 0 {
            return context.say("\(person.name) has no comments in this thread.")
        }
        current?.reading?.showOnly(person)
    }

    mutating func scroll(by lines: Int) { current?.reading?.scroll(by: lines) }

    mutating func find(_ words: String, in context: inout Context) {
        current?.reading?.search = Reading.Search(words: words)
        guard current?.reading?.findMatch(1) == false else { return }
        current?.reading?.search = nil
        context.say("“\(words)” is not in this text.")
    }

    /// Sets the text to the pane's size, with room for the pictures that have arrived.
    mutating func fit(pictures: PictureDisplay?, outcomes: [String: PictureOutcome], in context: Context) {
        let metrics = Reading.Metrics(
            size: context.layout.contentSize(of: .story), textWidth: context.settings[.textWidth],
            formatter: context.formatter, pictures: pictures)
        current?.reading?.fit(to: metrics)
        current?.reading?.resizePictures(by: outcomes)
    }

    /// Has the new comments that have come onto the screen stored as seen.
    ///
    /// A kept copy does not count, or the fresh copy that follows would lack the marks of what is being read.
    mutating func noteCommentsOnScreen(in context: inout Context) {
        guard context.focus == .story, current?.model?.isKeptCopy == false, let reading else { return }
        let unseen = reading.newCommentsOnScreen.filter { !seenComments.contains($0) }
        guard !unseen.isEmpty else { return }
        seenComments.formUnion(unseen)
        context.emit(.noteSeen(unseen, story: reading.story.key))
    }

    /// Has the position in a thread stored when the user leaves it, and now and then while they stay.
    ///
    /// - Parameter earlier: What was being read before the last event.
    mutating func keepPosition(of earlier: Reading?, isPausing: Bool, in context: inout Context) {
        guard let earlier, let thread = earlier.thread else { return }
        let key = thread.story.key
        let isStillOpen = reading?.thread?.story.key == key
        guard isPausing || !isStillOpen else { return }
        let position = earlier.threadPosition
        guard position != positions[key] ?? thread.position ?? ThreadPosition() else { return }
        positions[key] = position
        context.emit(.keepPosition(position, story: key))
    }

    /// Has the progress in a text stored at the same moments as the position in a thread, if the user has moved.
    mutating func keepProgress(of earlier: Reading?, isPausing: Bool, in context: inout Context) {
        guard let earlier, let kept = earlier.keptProgress else { return }
        let isStillOpen = reading?.story.key == earlier.story.key && reading?.keptProgress?.side == kept.side
        guard isPausing || !isStillOpen, earlier.top.line != earlier.line(atFraction: kept.fraction) else { return }
        let fraction = earlier.fractionRead
        guard fraction != kept.fraction else { return }
        if isStillOpen { current?.reading?.keptProgress?.fraction = fraction }
        context.emit(.keepProgress(fraction, side: kept.side, story: earlier.story.key))
    }
}
