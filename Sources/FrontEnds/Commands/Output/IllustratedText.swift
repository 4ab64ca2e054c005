import AggKit
import Host
import Imaging
import Markup
import Model
import Platform
import Preferences
import Rendering
import Support

/// An item's header and text, with its pictures drawn.
struct IllustratedText {
    /// The timeout in seconds for all of a text's pictures together, since nothing is printed until they arrive.
    private static let timeout: Double = 8

    private let call: Invocation
    private let provenance: PictureProvenance
    private let header: [Line]
    private let text: RichText
    private let screenRows = Descriptor.output.terminalSize?.rows ?? 24

    /// Gives `nil` where no picture is to be shown: in a pipe, without colour, or by the setting.
    init?(_ item: StoredItem, body: Body?, for call: Invocation) {
        guard call.console.showsColor, call.host.pictures.isOn(for: .text) else { return nil }
        self.call = call
        provenance = PictureProvenance(of: item)
        text = RichText(body, of: item).illustrated(by: item.item)
        header = call.formatter.header(item, width: call.textWidth, breaksWords: false)
        if text.pictureAddresses.isEmpty { return nil }
    }

    /// Gives `nil`, and says why, if pictures cannot be decoded here.
    func page() async throws -> Console.Page? {
        do {
            try await call.host.pictures.checkDecoder()
        } catch let error as AggError {
            call.console.warn(error)
            return nil
        }
        guard let best = try bestDisplay(), let blocks = display(.blocks, on: .current) else { return nil }
        let wanted = lines(on: best, outcomes: [:]).pictureAreas.map(\.box.address)
        let fetched = await call.host.pictures.from(provenance).pictures(
            at: Array(wanted.prefix(Pictures.mostInOneText)), within: Self.timeout,
            progress: call.console.progress("Pictures"))
        var outcomes = Dictionary(uniqueKeysWithValues: wanted.map { ($0, PictureOutcome.omitted) })
        outcomes.merge(fetched.mapValues { PictureOutcome($0.map(\.size)) }) { $1 }

        // A pager can show pictures only as blocks. A long text gets the pager, and a comic gets real pixels.
        let needsPager = !text.isMostlyPictures && lines(on: best, outcomes: outcomes).count >= screenRows
        let display = needsPager ? blocks : best
        var page = Console.Page(lines: [], allowsPager: display.format == .blocks)
        let boxes = lines(on: display, outcomes: outcomes).pictureAreas.map(\.box)
        for (box, result) in await draw(boxes, from: fetched, on: display) {
            switch result {
            case .success(let drawing): page.pictures[box] = DrawnPicture(drawing, on: display)
            case .failure(let error): outcomes[box.address] = .failed(reason: error.problem)
            }
        }
        page.lines = lines(on: display, outcomes: outcomes)
        return page
    }

    private func draw(_ boxes: [PictureBox], from fetched: Pictures.Batch, on display: PictureDisplay) async
        -> [(PictureBox, Result<Drawing, AggError>)]
    {
        await boxes.concurrentMap(width: 4) { [pictures = call.host.pictures] box in
            do {
                guard let picture = try fetched[box.address]?.get() else {
                    throw AggError(.notFound, "It was not fetched.")
                }
                let drawing = try await pictures.draw(picture, as: display.rendition(of: picture.size, in: box))
                return (box, .success(drawing))
            } catch {
                return (box, .failure(AggError(error)))
            }
        }
    }

    private func lines(on display: PictureDisplay, outcomes: [String: PictureOutcome]) -> [Line] {
        var layout = TextLayout(width: call.textWidth, destination: .terminal)
        // The last column stays empty, since some terminals and pagers wrap on reaching it.
        layout.pictures = PicturePlan(
            for: text, display: display, screenRows: screenRows, spareColumns: call.console.width - call.textWidth - 1,
            outcomes: outcomes)
        return header + [Line()] + layout.lines(of: text)
    }

    private func bestDisplay() throws -> PictureDisplay? {
        let choice = call.host.settings[.pictureProtocol]
        var terminal = TerminalGraphics.current
        if choice == .auto, terminal.isWorthAsking {
            let answer = try Descriptor.input.terminalAnswer(to: TerminalGraphics.question, endingWith: "c")
            terminal.learn(from: answer ?? "")
        }
        return display(choice, on: terminal)
    }

    private func display(_ choice: PictureProtocol, on terminal: TerminalGraphics) -> PictureDisplay? {
        PictureDisplay(choice, theme: call.host.settings[.theme], terminal: terminal)
    }
}
