import AggKit
import Glibc
import Imaging
import Platform

// Decodes one picture. It is a separate program so that `agg` loads no image libraries, and so that a picture
// which crashes or hangs a decoder harms nothing else.

func readPicture() throws -> Bitmap {
    try confineThisProcess()
    let file = try Descriptor.input.readAll(limit: PictureLimits.fileBytes, naming: "the picture")
    return try Bitmap(Raster(decoding: file).turned(by: Orientation(of: file)))
}

func output(of job: PictureJob) throws -> [UInt8] {
    switch job {
    case .check:
        return []
    case .measure:
        return Array(try readPicture().size.text.utf8)
    case .draw(let rendition):
        let picture = try readPicture()
        return switch rendition.format {
        case .blocks: try picture.blocks(cells: rendition.size)
        case .sixel: try picture.sixel(size: rendition.size)
        case .png: try picture.png(size: rendition.size)
        case .webp: try picture.webp(size: rendition.size)
        }
    }
}

do {
    guard let job = PictureJob(arguments: Array(Environment.arguments.dropFirst())) else {
        let usage =
            "Usage: \(PictureJob.programName) check | measure | (blocks | sixel | png | webp) WIDTHxHEIGHT <PICTURE"
        throw AggError(.misuse, usage)
    }
    try Descriptor.output.write(output(of: job))
} catch {
    // If stderr fails there is nowhere left to say so.
    _ = try? Descriptor.error.write(AggError(error).problem + "\n")
    exit(EXIT_FAILURE)
}
