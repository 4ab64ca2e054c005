import AggKit
import Model
import Preferences
import Rendering
import Screen

extension ReaderState {
    mutating func perform(_ action: ReaderAction) {
        if action == .quit { return emit(.quit) }
        if sheet != nil { return performInSheet(action) }
        switch action {
        case .down, .up, .top, .bottom, .pageDown, .pageUp, .open, .back, .next, .previous, .fold, .unfold:
            switch focus {
            case .places: performInPlaces(action)
            case .stories: performInStories(action)
            case .detail: performInDetail(action)
            }
        case .foldAll, .unfoldAll: if focus == .detail { performInDetail(action) } else { performInPlaces(action) }
        case .jump: prompt = Prompt(.jump)
        case .nextFeed, .previousFeed: moveToFeed(forwards: action == .nextFeed, needsUnread: false)
        case .nextUnreadFeed, .previousUnreadFeed: moveToFeed(forwards: action == .nextUnreadFeed, needsUnread: true)
        case .rename, .tag, .address, .hide, .pin, .remove: performOnFeed(action)
        case .parent, .nextNew, .spoilers: if focus == .detail { performInDetail(action) }
        case .nextPane: enter(Pane.allCases.element(after: focus))
        case .previousPane: enter(Pane.allCases.element(after: focus, step: -1))
        case .thread: show(.thread(0))
        case .article: show(.article)
        case .text: show(.text)
        case .discussion: showNextDiscussion()
        case .picture: openViewer()
        case .watch: toggleWatched()
        case .browser: browse()
        case .link: chooseLink(startingWith: nil)
        case .copy: copyLink()
        case .pipe: if story != nil { prompt = Prompt(.pipe) }
        case .play: if let story { emit(.play(story)) }
        case .download: download()
        case .save: toggleSaved()
        case .read: if let story { setRead(!story.isRead, story) }
        case .readNext:
            perform(.read)
            moveInStories(to: list.scroller.cursor + 1)
        case .readAll: markAllRead(by: .readAll(listRequest, except: list.held))
        case .readEverything: markAllRead(by: .readEverything)
        case .unreadOnly:
            memory.isUnreadOnly.toggle()
            showHeldStories()
        case .readFeeds: memory.hidesReadFeeds.toggle()
        case .order: changeOrder()
        case .mute: offerMutes()
        case .undo: emit(.undo)
        case .redo: emit(.redo)
        case .vote: toggleVote()
        case .reply: if let key = comment?.key ?? story?.key { emit(.compose(key: key)) }
        case .login: beginLogin()
        case .search: prompt = Prompt(focus == .detail ? .findInText : .find)
        case .searchSite: prompt = Prompt(siteSearchPurpose())
        case .add: prompt = Prompt(.addFeed)
        case .refresh: if focus == .detail { reloadDetail() } else { refresh(isForced: true) }
        case .refreshAll: refresh(.timeline, isForced: true)
        case .failing:
            if sidebar.failing.isEmpty { notice = Notice("No feed is failing.") } else { openSheet(.failing) }
        case .settings:
            openSheet(.settings)
            emit(.measureCache(clearing: false))
        case .help: openSheet(.help)
        case .quit: break
        }
    }

    mutating func enter(_ pane: Pane) {
        if pane == .stories, focus == .places, list.place == .inbox { fetchPage() }
        let isOnlyPreviewing = detail == nil || detail?.mode == .preview
        guard pane == .detail, isOnlyPreviewing else {
            focus = pane
            return
        }
        if let story = list.selected {
            let wasFoundByComment = list.excerpts[story.key]?.comment != nil
            open(.story(story), mode: wasFoundByComment ? .thread(0) : .natural)
        } else {
            focus = focus == .places ? .stories : .places
        }
    }

    mutating func click(at cell: Cell) {
        notice = nil
        if sheet == .settings {
            let index = sheetScroller.top + cell.row - 1
            if index == sheetScroller.cursor { performInSheet(.open) } else { sheetScroller.cursor = index }
        }
        guard sheet == nil, let (pane, row) = layout.pane(at: cell) else { return }
        switch pane {
        case .places:
            guard row >= 0, sidebar.entries.indices.contains(sidebar.scroller.top + row) else { return }
            focus = .places
            moveInPlaces(to: sidebar.scroller.top + row)
            if sidebar.selected?.folder == nil { enter(.stories) } else { toggleFolder() }
        case .stories:
            guard let index = StoryRows(self).visibleLines.dropFirst(max(row, 0)).first?.index else { return }
            if index == list.scroller.cursor, focus == .stories { return enter(.detail) }
            focus = .stories
            moveInStories(to: index)
        case .detail:
            guard focus == .detail else { return enter(.detail) }
            guard row >= 0, let visible = detail?.reading?.visibleLines.dropFirst(row).first else { return }
            let position = visible.position
            detail?.reading?.cursor = position.block
            if let link = visible.line.link(atCell: cell.column - layout.contentColumn(of: .detail)) {
                return follow(link)
            }
            if position.block > 0, position.line == 0 { performInDetail(.open) }
        }
    }

    mutating func turnWheel(at cell: Cell, lines: Int) {
        guard viewer == nil else { return performInViewer(lines > 0 ? .down : .up) }
        guard sheet == nil else { return performInSheet(lines > 0 ? .down : .up) }
        switch layout.pane(at: cell)?.pane {
        case .places: moveInPlaces(to: sidebar.scroller.cursor + lines.signum())
        case .stories: moveInStories(to: list.scroller.cursor + lines.signum())
        case .detail: detail?.reading?.scroll(by: lines)
        case nil: break
        }
    }
}

extension ReaderAction {
    /// Where a movement takes a cursor, or `nil` if this is not one.
    func destination(from cursor: Int, page: Int) -> Int? {
        switch self {
        case .down: cursor + 1
        case .up: cursor - 1
        case .pageDown: cursor + max(page, 1)
        case .pageUp: cursor - max(page, 1)
        case .top: 0
        case .bottom: .max
        default: nil
        }
    }
}
