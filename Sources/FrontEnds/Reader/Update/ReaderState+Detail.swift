import AggKit
import Model
import Preferences
import Screen

extension ReaderState {
    mutating func performInDetail(_ action: ReaderAction) {
        guard var reading = detail?.reading else {
            if action == .back || action == .fold { leaveDetail() }
            return
        }
        let cursor = reading.cursor
        let page = max(reading.metrics.size.height - 2, 1)
        let direction = action == .previous || action == .up ? -1 : 1
        switch action {
        case .down, .up: reading.step(direction)
        case .top: reading.jump(to: 0)
        case .bottom: reading.goToEnd()
        case .pageDown where reading.isAtEnd: return goToUnread(forwards: true, opens: true)
        case .pageDown: reading.scroll(by: page)
        case .pageUp: reading.scroll(by: -page)
        case .back where reading.search != nil: reading.search = nil
        case .back: return leaveDetail()
        case .fold where cursor == 0: return leaveDetail()
        case .fold where !reading.folded.contains(cursor): reading.setFolded(true, blocks: [cursor])
        case .fold, .parent:
            reading.cursor = reading.parent(of: cursor) ?? 0
            reading.reveal()
        case .unfold: reading.setFolded(false, blocks: [cursor])
        case .open where cursor > 0: reading.setFolded(!reading.folded.contains(cursor), blocks: [cursor])
        case .foldAll:
            reading.setFolded(
                true, blocks: reading.entries.indices.filter { reading.entries[$0].depth == 0 }.map { $0 + 1 })
        case .unfoldAll: reading.setFolded(false, blocks: Array(reading.folded))
        case .spoilers: reading.toggleSpoilers()
        case .next where reading.search != nil, .previous where reading.search != nil: _ = reading.findMatch(direction)
        case .next, .previous:
            guard reading.thread != nil else { return goToUnread(forwards: action == .next, opens: true) }
            guard !reading.jump(direction, where: { $0.depth == 0 }) else { break }
            notice = Notice("No more top-level comments. \(keymap.key(for: .pageDown)) reads on to the next story.")
        case .nextNew:
            if !reading.goToNextNew() { notice = Notice("No other comments are new since your last visit.") }
        default: break
        }
        detail?.reading = reading
    }

    mutating func open(_ subject: Detail.Subject, mode: Detail.Mode) {
        detail = Detail(subject, mode: mode)
        focus = .detail
        gallery.forgetFailures()
        loadDetail()
    }

    /// Shows another side of the story in hand.
    mutating func show(_ mode: Detail.Mode) {
        let subject = focus == .detail ? detail?.subject : list.selected.map(Detail.Subject.story)
        guard let subject else { return }
        if detail?.mode == mode, detail?.failure == nil { focus = .detail } else { open(subject, mode: mode) }
    }

    mutating func showNextDiscussion() {
        guard let detail, case .thread(let index) = detail.mode else { return show(.thread(0)) }
        guard detail.discussionCount > 1 else {
            notice = Notice("No other discussion of this story is known.")
            return
        }
        show(.thread((index + 1) % detail.discussionCount))
    }

    mutating func reloadDetail() {
        detail?.isLoading = true
        detail?.failure = nil
        gallery.forgetFailures()
        loadDetail()
    }

    mutating func chooseLink(startingWith number: Int?) {
        let count = detail?.reading?.links.count ?? 0
        guard count > 0 else {
            notice = Notice("There are no numbered links here.")
            return
        }
        if let number, number * 10 > count { return followLink(number) }
        prompt = Prompt(.link, text: number.map(String.init) ?? "")
    }

    mutating func followLink(_ number: Int?) {
        let links = detail?.reading?.links ?? []
        guard let number, number > 0, number <= links.count else {
            notice = Notice("The links here are numbered 1 to \(links.count).")
            return
        }
        follow(links[number - 1])
    }

    mutating func follow(_ link: String) {
        guard settings[.openLinks] == .reader, let detail else { return openInBrowser(link) }
        history.append(detail)
        open(.link(link), mode: .natural)
    }

    private mutating func leaveDetail() {
        guard let earlier = history.popLast() else {
            focus = .stories
            return
        }
        detail = earlier
        loadDetail()
    }
}
