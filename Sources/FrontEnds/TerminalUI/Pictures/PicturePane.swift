import Host
import Markup
import Model
import Preferences
import Rendering
import Screen

/// The pictures that the screen needs, and the viewer that shows one of them on the whole screen.
struct PicturePane: Sendable {
    private static let mostCaptionLines = 3

    private(set) var gallery = Gallery()
    private(set) var viewer: PictureViewer?

    /// How a text's pictures are drawn, or `nil` if they are not.
    func displayInText(in context: Context) -> PictureDisplay? {
        context.settings[.pictures] ? display(in: context) : nil
    }

    func showsThumbnails(in context: Context) -> Bool {
        context.settings[.rows] == .roomy && context.settings[.thumbnails] && display(in: context) != nil
    }

    mutating func use(_ terminal: TerminalGraphics) { gallery.terminal = terminal }

    mutating func forgetFailures() { gallery.forgetFailures() }

    mutating func receive(_ news: PictureNews, in context: inout Context) {
        gallery.receive(news)
        if case .decoderChecked(let failure?) = news { context.fail(failure) }
    }

    /// Fits the viewer to the screen, and asks for the pictures that the screen now needs.
    mutating func settle(list: ListPane, reading: Reading?, in context: inout Context) {
        if let display = displayInText(in: context), let address = viewer?.address {
            let size = context.size
            let room = Size(width: size.width, height: max(size.height - 2 - caption(width: size.width).count, 1))
            let outcome = gallery.outcomes[address]
            viewer?.fit(to: room, outcome: outcome, on: display)
        } else {
            viewer = nil
        }
        let earlier = gallery.requests
        gallery.want(wantedPictures(list: list, reading: reading, in: context), on: display(in: context))
        if gallery.requests != earlier { context.emit(.loadPictures(gallery.requests)) }
    }

    private func display(in context: Context) -> PictureDisplay? {
        guard gallery.decoder != .missing else { return nil }
        let settings = context.settings
        return PictureDisplay(settings[.pictureProtocol], theme: settings[.theme], terminal: gallery.terminal)
    }

    private func wantedPictures(list: ListPane, reading: Reading?, in context: Context) -> [PictureBox: PictureNeed] {
        let inText = reading.map { PictureNeed(.text, of: $0.story) }
        if let box = viewer?.box, let inText { return [box: inText] }
        var wanted: [PictureBox: PictureNeed] = [:]
        if list.showsThumbnails, context.layout.shows(.list) {
            for (index, line) in StoryRows(list, in: context).visibleLines {
                for area in [line].pictureAreas {
                    wanted[area.box] = PictureNeed(.thumbnail, of: list.current.rows[index])
                }
            }
        }
        if context.layout.shows(.story) {
            for box in reading?.nearbyPictures ?? [] { wanted[box] = inText }
        }
        return wanted
    }

    // MARK: The viewer

    mutating func openViewer(on reading: Reading?, in context: inout Context) {
        guard let reading, reading.hasPictures else {
            let isOff = displayInText(in: context) == nil
            return context.say(isOff ? "Pictures are off; `agg doctor` says why." : "There are no pictures here.")
        }
        let media = Dictionary(reading.shownBody.media.map { ($0.drawableAddress, $0) }) { first, _ in first }
        let pictures = reading.bodyLayout.pictureAreas.compactMap { media[$0.box.address] }
        viewer = PictureViewer(pictures: pictures, index: reading.indexOfPictureInView)
    }

    mutating func performInViewer(_ action: KeyAction, in context: inout Context) {
        guard case .screen(let action) = action else { return }
        switch action {
        case .back: viewer = nil
        case .browser: openInBrowser(in: &context)
        case .refresh: gallery.forgetFailures()
        default: viewer?.perform(action)
        }
    }

    private func openInBrowser(in context: inout Context) {
        guard let viewer, let address = viewer.pictures[viewer.index].address else {
            return context.say("This picture is part of the text, and has no address to open.")
        }
        context.openInBrowser(address)
    }

    /// All of the screen but its last line, if the viewer is open.
    func viewerLines(title: String?, width: Int) -> [Line]? {
        guard let viewer else { return nil }
        let status = Line("\(viewer.index + 1)/\(viewer.pictures.count)", .muted)
        let heading = Chrome.title(title ?? "Picture", status: status, width: width, isFocused: true)
        return [heading] + viewer.lines + caption(width: width)
    }

    private func caption(width: Int) -> [Line] {
        guard let viewer else { return [] }
        let picture = viewer.pictures[viewer.index]
        let hoverText = picture.hoverText.map { Line("“\($0)”", .caption) }
        let caption = Line.joining([picture.description.map { Line($0, .muted) }, hoverText], with: Line(" "))
        return caption.wrapped(to: width - 2).prefix(Self.mostCaptionLines).map { Line(" ") + $0 }
    }
}
