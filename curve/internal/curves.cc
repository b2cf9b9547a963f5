#include "curvesum/curve/internal/curves.h"

namespace curvesum::internal {
namespace {

// gls254 has the parameters of Aardal and Aranha (ePrint 2022/748), and the others those of SEC 2.
// Security is log2 of sqrt(pi n / 2A), rounded: Pollard's rho on a group of order n with A cheap
// automorphisms. A is 4 on gls254, 2m on the Koblitz curves and 2 on the others.
constexpr CurveSpec kCurves[] = {
    {
        .name = "gls254",
        .nist_name = "",
        .m = 127,
        .cofactor = 2,
        .security_bits = 126,
        .a = "0000000000000000000000000000000001000000000000000000000000000000",
        .b = "0100000800000000000000000000000000000000000000000000000000000000",
        .generator_x = "39e85a4a2ecd03d2a2f52085a9720b5e7b798d3bc4bb3996753a67f88185b971",
        .generator_y = "314c9dee5bb90c1ddb434b699bccda3a05655cd6f23fc600c8213526e094813c",
        .order = "200000000000000000000000000000003f1a47dedc1a1dad3cbde37cf43a8cf5",
    },
    {
        .name = "sect163k1",
        .nist_name = "K-163",
        .m = 163,
        .cofactor = 2,
        .security_bits = 77,
        .a = "000000000000000000000000000000000000000001",
        .b = "000000000000000000000000000000000000000001",
        .generator_x = "02fe13c0537bbc11acaa07d793de4e6d5e5c94eee8",
        .generator_y = "0289070fb05d38ff58321f2e800536d538ccdaa3d9",
        .order = "04000000000000000000020108a2e0cc0d99f8a5ef",
    },
    {
        .name = "sect163r1",
        .nist_name = "",
        .m = 163,
        .cofactor = 2,
        .security_bits = 81,
        .a = "07b6882caaefa84f9554ff8428bd88e246d2782ae2",
        .b = "0713612dcddcb40aab946bda29ca91f73af958afd9",
        .generator_x = "0369979697ab43897789566789567f787a7876a654",
        .generator_y = "00435edb42efafb2989d51fefce3c80988f41ff883",
        .order = "03ffffffffffffffffffff48aab689c29ca710279b",
    },
    {
        .name = "sect163r2",
        .nist_name = "B-163",
        .m = 163,
        .cofactor = 2,
        .security_bits = 81,
        .a = "000000000000000000000000000000000000000001",
        .b = "020a601907b8c953ca1481eb10512f78744a3205fd",
        .generator_x = "03f0eba16286a2d57ea0991168d4994637e8343e36",
        .generator_y = "00d51fbc6c71a0094fa2cdd545b11c5c0c797324f1",
        .order = "040000000000000000000292fe77e70c12a4234c33",
    },
    {
        .name = "sect193r1",
        .nist_name = "",
        .m = 193,
        .cofactor = 2,
        .security_bits = 96,
        .a = "0017858feb7a98975169e171f77b4087de098ac8a911df7b01",
        .b = "00fdfb49bfe6c3a89facadaa7a1e5bbc7cc1c2e5d831478814",
        .generator_x = "01f481bc5f0ff84a74ad6cdf6fdef4bf6179625372d8c0c5e1",
        .generator_y = "0025e399f2903712ccf3ea9e3a1ad17fb0b3201b6af7ce1b05",
        .order = "01000000000000000000000000c7f34a778f443acc920eba49",
    },
    {
        .name = "sect193r2",
        .nist_name = "",
        .m = 193,
        .cofactor = 2,
        .security_bits = 96,
        .a = "0163f35a5137c2ce3ea6ed8667190b0bc43ecd69977702709b",
        .b = "00c9bb9e8927d4d64c377e2ab2856a5b16e3efb7f61d4316ae",
        .generator_x = "00d9b67d192e0367c803f39e1a7e82ca14a651350aae617e8f",
        .generator_y = "01ce94335607c304ac29e7defbd9ca01f596f927224cdecf6c",
        .order = "010000000000000000000000015aab561b005413ccd4ee99d5",
    },
    {
        .name = "sect233k1",
        .nist_name = "K-233",
        .m = 233,
        .cofactor = 4,
        .security_bits = 111,
        .a = "000000000000000000000000000000000000000000000000000000000000",
        .b = "000000000000000000000000000000000000000000000000000000000001",
        .generator_x = "017232ba853a7e731af129f22ff4149563a419c26bf50a4c9d6eefad6126",
        .generator_y = "01db537dece819b7f70f555a67c427a8cd9bf18aeb9b56e0c11056fae6a3",
        .order = "8000000000000000000000000000069d5bb915bcd46efb1ad5f173abdf",
    },
    {
        .name = "sect233r1",
        .nist_name = "B-233",
        .m = 233,
        .cofactor = 2,
        .security_bits = 116,
        .a = "000000000000000000000000000000000000000000000000000000000001",
        .b = "0066647ede6c332c7f8c0923bb58213b333b20e9ce4281fe115f7d8f90ad",
        .generator_x = "00fac9dfcbac8313bb2139f1bb755fef65bc391f8b36f8f8eb7371fd558b",
        .generator_y = "01006a08a41903350678e58528bebf8a0beff867a7ca36716f7e01f81052",
        .order = "01000000000000000000000000000013e974e72f8a6922031d2603cfe0d7",
    },
    {
        .name = "sect239k1",
        .nist_name = "",
        .m = 239,
        .cofactor = 4,
        .security_bits = 114,
        .a = "000000000000000000000000000000000000000000000000000000000000",
        .b = "000000000000000000000000000000000000000000000000000000000001",
        .generator_x = "29a0b6a887a983e9730988a68727a8b2d126c44cc2cc7b2a6555193035dc",
        .generator_y = "76310804f12e549bdb011c103089e73510acb275fc312a5dc6b76553f0ca",
        .order = "2000000000000000000000000000005a79fec67cb6e91f1c1da800e478a5",
    },
    {
        .name = "sect283k1",
        .nist_name = "K-283",
        .m = 283,
        .cofactor = 4,
        .security_bits = 136,
        .a = "000000000000000000000000000000000000000000000000000000000000000000000000",
        .b = "000000000000000000000000000000000000000000000000000000000000000000000001",
        .generator_x = "0503213f78ca44883f1a3b8162f188e553cd265f23c1567a16876913b0c2ac2458492836",
        .generator_y = "01ccda380f1c9e318d90f95d07e5426fe87e45c0e8184698e45962364e34116177dd2259",
        .order = "01ffffffffffffffffffffffffffffffffffe9ae2ed07577265dff7f94451e061e163c61",
    },
    {
        .name = "sect283r1",
        .nist_name = "B-283",
        .m = 283,
        .cofactor = 2,
        .security_bits = 141,
        .a = "000000000000000000000000000000000000000000000000000000000000000000000001",
        .b = "027b680ac8b8596da5a4af8a19a0303fca97fd7645309fa2a581485af6263e313b79a2f5",
        .generator_x = "05f939258db7dd90e1934f8c70b0dfec2eed25b8557eac9c80e2e198f8cdbecd86b12053",
        .generator_y = "03676854fe24141cb98fe6d4b20d02b4516ff702350eddb0826779c813f0df45be8112f4",
        .order = "03ffffffffffffffffffffffffffffffffffef90399660fc938a90165b042a7cefadb307",
    },
    {
        .name = "sect409k1",
        .nist_name = "K-409",
        .m = 409,
        .cofactor = 4,
        .security_bits = 199,
        .a = "000000000000000000000000000000000000000000000000000000000000000000000000"
             "00000000000000000000000000000000",
        .b = "000000000000000000000000000000000000000000000000000000000000000000000000"
             "00000000000000000000000000000001",
        .generator_x = "0060f05f658f49c1ad3ab1890f7184210efd0987e307c84c27accfb8f9f67cc2c460189e"
                       "b5aaaa62ee222eb1b35540cfe9023746",
        .generator_y = "01e369050b7c4e42acba1dacbf04299c3460782f918ea427e6325165e9ea10e3da5f6c42"
                       "e9c55215aa9ca27a5863ec48d8e0286b",
        .order = "7ffffffffffffffffffffffffffffffffffffffffffffffffffe5f83b2d4ea20400ec455"
                 "7d5ed3e3e7ca5b4b5c83b8e01e5fcf",
    },
    {
        .name = "sect409r1",
        .nist_name = "B-409",
        .m = 409,
        .cofactor = 2,
        .security_bits = 204,
        .a = "000000000000000000000000000000000000000000000000000000000000000000000000"
             "00000000000000000000000000000001",
        .b = "0021a5c2c8ee9feb5c4b9a753b7b476b7fd6422ef1f3dd674761fa99d6ac27c8a9a197b2"
             "72822f6cd57a55aa4f50ae317b13545f",
        .generator_x = "015d4860d088ddb3496b0c6064756260441cde4af1771d4db01ffe5b34e59703dc255a86"
                       "8a1180515603aeab60794e54bb7996a7",
        .generator_y = "0061b1cfab6be5f32bbfa78324ed106a7636b9c5a7bd198d0158aa4f5488d08f38514f1f"
                       "df4b4f40d2181b3681c364ba0273c706",
        .order = "010000000000000000000000000000000000000000000000000001e2aad6a612f33307be"
                 "5fa47c3c9e052f838164cd37d9a21173",
    },
    {
        .name = "sect571k1",
        .nist_name = "K-571",
        .m = 571,
        .cofactor = 4,
        .security_bits = 280,
        .a = "000000000000000000000000000000000000000000000000000000000000000000000000"
             "000000000000000000000000000000000000000000000000000000000000000000000000",
        .b = "000000000000000000000000000000000000000000000000000000000000000000000000"
             "000000000000000000000000000000000000000000000000000000000000000000000001",
        .generator_x = "026eb7a859923fbc82189631f8103fe4ac9ca2970012d5d46024804801841ca443709584"
                       "93b205e647da304db4ceb08cbbd1ba39494776fb988b47174dca88c7e2945283a01c8972",
        .generator_y = "0349dc807f4fbf374f4aeade3bca95314dd58cec9f307a54ffc61efc006d8a2c9d4979c0"
                       "ac44aea74fbebbb9f772aedcb620b01a7ba7af1b320430c8591984f601cd4c143ef1c7a3",
        .order = "020000000000000000000000000000000000000000000000000000000000000000000000"
                 "131850e1f19a63e4b391a8db917f4138b630d84be5d639381e91deb45cfe778f637c1001",
    },
    {
        .name = "sect571r1",
        .nist_name = "B-571",
        .m = 571,
        .cofactor = 2,
        .security_bits = 285,
        .a = "000000000000000000000000000000000000000000000000000000000000000000000000"
             "000000000000000000000000000000000000000000000000000000000000000000000001",
        .b = "02f40e7e2221f295de297117b7f3d62f5c6a97ffcb8ceff1cd6ba8ce4a9a18ad84ffabbd"
             "8efa59332be7ad6756a66e294afd185a78ff12aa520e4de739baca0c7ffeff7f2955727a",
        .generator_x = "0303001d34b856296c16c0d40d3cd7750a93d1d2955fa80aa5f40fc8db7b2abdbde53950"
                       "f4c0d293cdd711a35b67fb1499ae60038614f1394abfa3b4c850d927e1e7769c8eec2d19",
        .generator_y = "037bf27342da639b6dccfffeb73d69d78c6c27a6009cbbca1980f8533921e8a684423e43"
                       "bab08a576291af8f461bb2a8b3531d2f0485c19b16e2f1516e23dd3c1a4827af1b8ac15b",
        .order = "03ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff"
                 "e661ce18ff55987308059b186823851ec7dd9ca1161de93d5174d66e8382e9bb2fe84e47",
    },
};

}  // namespace

std::span<const CurveSpec, kCurveCount> Curves() { return kCurves; }

}  // namespace curvesum::internal
