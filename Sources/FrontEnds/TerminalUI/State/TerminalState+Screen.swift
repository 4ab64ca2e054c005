import Actions
import AggKit
import Host
import Markup
import Model
import Preferences
import Rendering
import Support

/// The keys that move about the screen or open something, and the moves that take more than one pane.
extension TerminalState {
    mutating func perform(_ action: ScreenAction) {
        switch action {
        case .down, .up, .top, .bottom, .pageDown, .pageUp, .open, .back, .next, .previous, .fold, .unfold, .parent,
            .nextNew, .spoilers:
            performInFocusedPane(action)
        case .foldAll, .unfoldAll:
            if context.focus == .story {
                performInFocusedPane(action)
            } else {
                navigate(sidebar.perform(action, in: &context))
            }
        case .nextPane: navigate(.enter(Pane.allCases.element(after: context.focus)))
        case .previousPane: navigate(.enter(Pane.allCases.element(after: context.focus, step: -1)))
        case .nextFeed, .previousFeed:
            navigate(sidebar.moveToFeed(forwards: action == .nextFeed, needsUnread: false, in: &context))
        case .nextUnreadFeed, .previousUnreadFeed:
            navigate(sidebar.moveToFeed(forwards: action == .nextUnreadFeed, needsUnread: true, in: &context))
        case .jump:
            context.emit(.findSiteLists)
            prompts.ask(.jump)
        case .search: prompts.ask(context.focus == .story ? .findInText : .find)
        case .searchSite: prompts.beginSiteSearch(in: &context)

        case .thread: show(.thread(nil))
        case .article: show(.article)
        case .text: show(.text)
        case .discussion: if let side = story.nextDiscussion(in: &context) { show(side) }
        case .picture: pictures.openViewer(on: story.reading, in: &context)
        case .link: chooseLink(startingWith: nil)
        case .browser, .copy: share(inBrowser: action == .browser)
        case .pipe: if item != nil { prompts.ask(.pipe) }
        case .play: if let item { context.emit(.play(item)) }
        case .download: download()
        case .reply, .quote: reply(quotingParent: action == .quote)
        case .editComment: editOwnComment()
        case .deleteComment: deleteOwnComment()
        case .poll: askForPollVote()
        case .submit: context.emit(.composeStory)
        case .login: prompts.beginLogin(in: &context)

        case .profile: openAuthorsProfile()
        case .ownProfile: openProfile(.own(after: nil))
        case .onlyAuthor: toggleOnlyAuthor()
        case .note: askForNoteOnAuthor()

        case .readNext:
            toggle(.read)
            list.move(to: list.cursor + 1, in: &context)
        case .readAll: markAllRead(by: .readAll(list.shown(in: context)))
        case .readAbove: markRowsAboveRead()
        case .readOlder: perform(.readOlder(list.shown(in: context), before: .weekAgo))
        case .readEverything: markAllRead(by: .readEverything)
        case .mute: offerMutes()
        case .undo: perform(Action.undo())
        case .redo: perform(Action.redo)

        case .unreadOnly: list.toggleUnreadOnly(in: &context)
        case .readFeeds: context.uiState.hidesReadFeeds.toggle()
        case .order: list.changeOrder(in: &context)
        case .refresh where context.focus == .story:
            pictures.forgetFailures()
            story.reload(in: &context)
        case .refresh where visitedList != nil && list.current.rows.isEmpty: fetchVisitedList()
        case .refresh: list.refresh(isForced: true, in: &context)
        case .refreshAll: list.refresh(.timeline, isForced: true, in: &context)
        case .add: prompts.ask(.addFeed, text: visitedList?.key.description ?? "")
        case .failing where sidebar.failing.isEmpty: context.say(sidebar.places.compactMap(\.feed).noFailureNotice)
        case .failing: sheet = SheetPane(.failing, in: &context)
        case .settings: sheet = SheetPane(.settings, in: &context)
        case .help: sheet = SheetPane(.help, in: &context)
        case .quit: context.emit(.quit)
        }
    }

    mutating func navigate(_ navigation: Navigation?) {
        switch navigation {
        case .go(let place): list.go(to: place, in: &context)
        case .enter(let pane): enter(pane)
        case .goToUnread(let forwards, let opens): goToUnread(forwards: forwards, opens: opens)
        case nil: break
        }
    }

    /// Goes to the list whose name matches best, or to the match that the user has chosen, or else to an address.
    mutating func jump(to text: String, choice: Int) {
        let mayBeAddress = text.contains("/") || text.contains(":")
        if mayBeAddress, sidebar.matches(for: text).isEmpty { return context.emit(.resolve(address: text)) }
        guard let place = sidebar.place(named: text, choice: choice, in: &context) else { return }
        navigate(.go(place))
        context.focus = .sidebar
        enter(.list)
    }

    mutating func go(to opening: Places.Opening) {
        switch opening {
        case .place(let place):
            context.focus = .list
            navigate(.go(place))
        case .link(let link):
            story.open(StoryRequest(.link(link), side: .thread(nil)), in: &context)
        case .unfetched(let key, let text):
            go(to: .place(.feed(key)))
            list.visit(key, text: text, in: &context)
        }
    }

    mutating func open(_ item: StoredItem, side: StoryRequest.Side) {
        pictures.forgetFailures()
        story.open(StoryRequest(.item(ItemTarget(item)), side: side), in: &context)
    }

    mutating func chooseLink(startingWith number: Int?) {
        let count = story.reading?.links.count ?? 0
        guard count > 0 else { return context.say("There are no numbered links here.") }
        // No further digit could make the number of another link.
        if let number, number * 10 > count { return story.followLink(number, in: &context) }
        prompts.ask(.link, text: number.map(String.init) ?? "")
    }

    /// What a command receives: the item's title and link, then the text under the cursor.
    var pipedText: String {
        let body = comment.map { RichText($0.comment.body) } ?? story.reading?.body
        let parts = [item?.title, item?.item.url, body?.plainText.nonBlank.map { "\n" + $0 }]
        return parts.compactMap { $0 }.map { $0 + "\n" }.joined()
    }

    private mutating func performInFocusedPane(_ action: ScreenAction) {
        switch context.focus {
        case .sidebar: navigate(sidebar.perform(action, in: &context))
        case .list: navigate(list.perform(action, in: &context))
        case .story: navigate(story.perform(action, in: &context))
        }
    }

    private mutating func enter(_ pane: Pane) {
        if pane == .list, context.focus == .sidebar, list.place == .inbox { list.fetchPage(in: &context) }
        if pane == .list, context.focus == .sidebar { fetchVisitedList() }
        guard pane == .story, story.isOnlyPreviewing else {
            context.focus = pane
            return
        }
        guard let item = list.selected else {
            context.focus = context.focus == .sidebar ? .list : .sidebar
            return
        }
        let wasFoundByComment = list.current.excerpts[item.key]?.comment != nil
        open(item, side: wasFoundByComment ? .thread(nil) : .best)
    }

    /// Fetches the open list if it is a site's, which no refresh of the subscriptions covers.
    private mutating func fetchVisitedList() {
        if let key = visitedList?.key { list.visit(key, text: key.description, in: &context) }
    }

    /// Shows another side of the item in hand.
    private mutating func show(_ side: StoryRequest.Side) {
        pictures.forgetFailures()
        story.show(side, in: &context)
    }

    /// Among the comments, the link that is meant is the comment's or, if its source gives none, the discussion's.
    private mutating func share(inBrowser: Bool) {
        guard let item else { return }
        let link = comment == nil ? item.link : comment?.comment.url ?? item.discussionLink ?? item.link
        guard let link else { return context.say("This item has no link.") }
        if inBrowser {
            context.openInBrowser(link)
            noteOpened(item)
        } else {
            context.emit(.copy(link))
            context.say("Copied \(link)")
        }
    }

    private mutating func download() {
        guard let item else { return }
        guard item.item.enclosure != nil || item.episode != nil else {
            return context.say("This item has nothing to download.")
        }
        if context.status.downloads.add(item.key) { context.emit(.download(item)) }
    }
}
