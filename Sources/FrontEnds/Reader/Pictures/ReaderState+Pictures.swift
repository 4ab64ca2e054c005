import AggKit
import Host
import Markup
import Model
import Preferences
import Rendering
import Screen
import Support

extension ReaderState {
    private static let mostCaptionLines = 3

    /// How a text's pictures are drawn, or `nil` if they are not.
    var displayInText: PictureDisplay? { settings[.pictures] ? pictureDisplay : nil }

    var showsThumbnails: Bool { settings[.rows] == .roomy && settings[.thumbnails] && pictureDisplay != nil }

    var hasPictures: Bool { detail?.reading?.bodyLayout.pictureAreas.isEmpty == false }

    private var pictureDisplay: PictureDisplay? {
        guard gallery.decoder != .missing else { return nil }
        return PictureDisplay(settings[.pictureProtocol], theme: settings[.theme], terminal: gallery.terminal)
    }

    mutating func take(_ news: PictureNews) {
        gallery.take(news)
        if case .decoderChecked(let failure?) = news { notice = Notice(failure) }
    }

    /// Fits in the pictures that have arrived, and asks for those that the screen now needs.
    mutating func settlePictures() {
        let outcomes = gallery.outcomes
        detail?.reading?.resizePictures(by: outcomes)
        if let display = displayInText, let address = viewer?.address {
            let room = Size(width: size.width, height: max(size.height - 2 - viewerCaption.count, 1))
            viewer?.fit(to: room, outcome: outcomes[address], on: display)
        } else {
            viewer = nil
        }
        let earlier = gallery.requests
        gallery.want(wantedPictures, on: pictureDisplay)
        if gallery.requests != earlier { emit(.loadPictures(gallery.requests)) }
    }

    private var wantedPictures: [PictureBox: Pictures.Use] {
        if let box = viewer?.box { return [box: .text] }
        var wanted: [PictureBox: Pictures.Use] = [:]
        if showsThumbnails, layout.shows(.stories) {
            for area in StoryRows(self).visibleLines.map(\.line).pictureAreas { wanted[area.box] = .thumbnail }
        }
        if layout.shows(.detail) {
            for box in detail?.reading?.nearbyPictures ?? [] { wanted[box] = .text }
        }
        return wanted
    }

    // MARK: The viewer

    mutating func openViewer() {
        guard let reading = detail?.reading, hasPictures else {
            let isOff = displayInText == nil
            notice = Notice(isOff ? "Pictures are off; `agg doctor` says why." : "There are no pictures here.")
            return
        }
        let media = Dictionary(reading.shownBody.media.map { ($0.address, $0) }) { first, _ in first }
        let pictures = reading.bodyLayout.pictureAreas.compactMap { media[$0.box.address] }
        viewer = PictureViewer(pictures: pictures, index: reading.indexOfPictureInView)
    }

    mutating func performInViewer(_ action: ReaderAction) {
        switch action {
        case .back: viewer = nil
        case .quit: emit(.quit)
        case .browser: if let address = viewer?.address { openInBrowser(address) }
        case .refresh: gallery.forgetFailures()
        default: viewer?.perform(action)
        }
    }

    /// All of the screen but its last line.
    func lines(of viewer: PictureViewer) -> [Line] {
        let status = Line("\(viewer.index + 1)/\(viewer.pictures.count)", .muted)
        let name = detail?.reading?.story.title ?? "Picture"
        return [Chrome.title(name, status: status, width: size.width, isFocused: true)] + viewer.lines + viewerCaption
    }

    func actionHints(for viewer: PictureViewer) -> [(ReaderAction, String)] {
        let zooming: [(ReaderAction, String)] = [
            (.picture, "zoom"), (.fold, "left"), (.down, "down"), (.up, "up"), (.unfold, "right"),
        ]
        let others: [(ReaderAction, String)] = viewer.pictures.count > 1 ? [(.next, "next picture")] : []
        return (viewer.canZoom ? zooming : []) + others + [(.browser, "browser"), (.back, "close")]
    }

    private var viewerCaption: [Line] {
        guard let viewer else { return [] }
        let picture = viewer.pictures[viewer.index]
        let hoverText = picture.hoverText.map { Line("“\($0)”", .caption) }
        let caption = Line.joining([picture.description.map { Line($0, .muted) }, hoverText], with: Line(" "))
        return caption.wrapped(to: size.width - 2).prefix(Self.mostCaptionLines).map { Line(" ") + $0 }
    }
}
