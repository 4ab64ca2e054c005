import AggKit
import Host
import Rendering
import Support

extension EffectPerformer {
    /// Seconds. The sites of stories that the cursor only passes over are not asked for anything.
    private static let pauseBeforeFetching = 0.15

    func perform(_ request: PictureRequest) async {
        let pictures = host.pictures
        switch request {
        case .checkDecoder:
            let check = await result { try await pictures.checkDecoder() }
            if let check { send(.picture(.decoderChecked(failure: check.failure))) }
        case .fetch(let address, let need):
            await report(on: address) {
                if let size = try await pictures.keptSizes(ofPicturesAt: [address])[address] {
                    return .learned(address: address, .measured(size))
                }
                try await host.clock.sleep(seconds: Self.pauseBeforeFetching)
                let picture = try await pictures.from(need.provenance).picture(at: address, for: need.use)
                return .learned(address: address, .measured(picture.size))
            }
        case .draw(let box, let need, let display):
            await report(on: box.address) {
                let picture = try await pictures.from(need.provenance).picture(at: box.address, for: need.use)
                let drawing = try await pictures.draw(picture, as: display.rendition(of: picture.size, in: box))
                return .drawn(box, DrawnPicture(drawing, on: display), on: display)
            }
        }
    }

    private func report(on address: String, _ work: () async throws -> PictureNews) async {
        switch await result(work) {
        case .success(let news): send(.picture(news))
        case .failure(let error): send(.picture(.learned(address: address, .failed(reason: error.problem))))
        case nil: break
        }
    }
}
