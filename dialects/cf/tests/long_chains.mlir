// RUN: --split-input-file --allow-unregistered-dialect --canonicalize

// Chains this long are shortened all at once. An odd number of swaps leaves the values exchanged.
func.func @forwarders(%c: i1, %x: i32, %y: i32) {
  cf.cond_br %c, ^f0(%x, %y : i32, i32), ^f1(%x, %y : i32, i32)
^f0(%a0: i32, %b0: i32): cf.br ^f1(%b0, %a0 : i32, i32)
^f1(%a1: i32, %b1: i32): cf.br ^f2(%b1, %a1 : i32, i32)
^f2(%a2: i32, %b2: i32): cf.br ^f3(%b2, %a2 : i32, i32)
^f3(%a3: i32, %b3: i32): cf.br ^f4(%b3, %a3 : i32, i32)
^f4(%a4: i32, %b4: i32): cf.br ^f5(%b4, %a4 : i32, i32)
^f5(%a5: i32, %b5: i32): cf.br ^f6(%b5, %a5 : i32, i32)
^f6(%a6: i32, %b6: i32): cf.br ^f7(%b6, %a6 : i32, i32)
^f7(%a7: i32, %b7: i32): cf.br ^f8(%b7, %a7 : i32, i32)
^f8(%a8: i32, %b8: i32): cf.br ^f9(%b8, %a8 : i32, i32)
^f9(%a9: i32, %b9: i32): cf.br ^f10(%b9, %a9 : i32, i32)
^f10(%a10: i32, %b10: i32): cf.br ^f11(%b10, %a10 : i32, i32)
^f11(%a11: i32, %b11: i32): cf.br ^f12(%b11, %a11 : i32, i32)
^f12(%a12: i32, %b12: i32): cf.br ^f13(%b12, %a12 : i32, i32)
^f13(%a13: i32, %b13: i32): cf.br ^f14(%b13, %a13 : i32, i32)
^f14(%a14: i32, %b14: i32): cf.br ^f15(%b14, %a14 : i32, i32)
^f15(%a15: i32, %b15: i32): cf.br ^f16(%b15, %a15 : i32, i32)
^f16(%a16: i32, %b16: i32): cf.br ^f17(%b16, %a16 : i32, i32)
^f17(%a17: i32, %b17: i32): cf.br ^f18(%b17, %a17 : i32, i32)
^f18(%a18: i32, %b18: i32): cf.br ^f19(%b18, %a18 : i32, i32)
^f19(%a19: i32, %b19: i32): cf.br ^f20(%b19, %a19 : i32, i32)
^f20(%a20: i32, %b20: i32): cf.br ^f21(%b20, %a20 : i32, i32)
^f21(%a21: i32, %b21: i32): cf.br ^f22(%b21, %a21 : i32, i32)
^f22(%a22: i32, %b22: i32): cf.br ^f23(%b22, %a22 : i32, i32)
^f23(%a23: i32, %b23: i32): cf.br ^f24(%b23, %a23 : i32, i32)
^f24(%a24: i32, %b24: i32): cf.br ^f25(%b24, %a24 : i32, i32)
^f25(%a25: i32, %b25: i32): cf.br ^f26(%b25, %a25 : i32, i32)
^f26(%a26: i32, %b26: i32): cf.br ^f27(%b26, %a26 : i32, i32)
^f27(%a27: i32, %b27: i32): cf.br ^f28(%b27, %a27 : i32, i32)
^f28(%a28: i32, %b28: i32): cf.br ^f29(%b28, %a28 : i32, i32)
^f29(%a29: i32, %b29: i32): cf.br ^f30(%b29, %a29 : i32, i32)
^f30(%a30: i32, %b30: i32): cf.br ^f31(%b30, %a30 : i32, i32)
^f31(%a31: i32, %b31: i32): cf.br ^f32(%b31, %a31 : i32, i32)
^f32(%a32: i32, %b32: i32): cf.br ^f33(%b32, %a32 : i32, i32)
^f33(%a33: i32, %b33: i32): cf.br ^f34(%b33, %a33 : i32, i32)
^f34(%a34: i32, %b34: i32): cf.br ^f35(%b34, %a34 : i32, i32)
^f35(%a: i32, %b: i32):
  "demo.end"(%a, %b) : (i32, i32) -> ()
}

// -----

func.func @ring(%c: i1) {
  cf.cond_br %c, ^f0, ^end
^f0: cf.br ^f1
^f1: cf.br ^f2
^f2: cf.br ^f3
^f3: cf.br ^f4
^f4: cf.br ^f5
^f5: cf.br ^f6
^f6: cf.br ^f7
^f7: cf.br ^f8
^f8: cf.br ^f9
^f9: cf.br ^f10
^f10: cf.br ^f11
^f11: cf.br ^f12
^f12: cf.br ^f13
^f13: cf.br ^f14
^f14: cf.br ^f15
^f15: cf.br ^f16
^f16: cf.br ^f17
^f17: cf.br ^f18
^f18: cf.br ^f19
^f19: cf.br ^f20
^f20: cf.br ^f21
^f21: cf.br ^f22
^f22: cf.br ^f23
^f23: cf.br ^f24
^f24: cf.br ^f25
^f25: cf.br ^f26
^f26: cf.br ^f27
^f27: cf.br ^f28
^f28: cf.br ^f29
^f29: cf.br ^f30
^f30: cf.br ^f31
^f31: cf.br ^f32
^f32: cf.br ^f33
^f33: cf.br ^f34
^f34: cf.br ^f0
^end:
  return
}

// -----

// The blocks come last to first, so the merged block grows towards the entry.
func.func @backwards(%c: i1, %x: i32, %y: i32) {
  cf.cond_br %c, ^b69(%x : i32), ^again
^again:
  "demo.again"() : () -> ()
  cf.br ^b69(%y : i32)
^b0(%a0: i32): "demo.end"(%a0) : (i32) -> ()
^b1(%a1: i32): %v0 = arith.muli %a1, %x : i32  cf.br ^b0(%v0 : i32)
^b2(%a2: i32): %v1 = arith.muli %a2, %x : i32  cf.br ^b1(%v1 : i32)
^b3(%a3: i32): %v2 = arith.muli %a3, %x : i32  cf.br ^b2(%v2 : i32)
^b4(%a4: i32): %v3 = arith.muli %a4, %x : i32  cf.br ^b3(%v3 : i32)
^b5(%a5: i32): %v4 = arith.muli %a5, %x : i32  cf.br ^b4(%v4 : i32)
^b6(%a6: i32): %v5 = arith.muli %a6, %x : i32  cf.br ^b5(%v5 : i32)
^b7(%a7: i32): %v6 = arith.muli %a7, %x : i32  cf.br ^b6(%v6 : i32)
^b8(%a8: i32): %v7 = arith.muli %a8, %x : i32  cf.br ^b7(%v7 : i32)
^b9(%a9: i32): %v8 = arith.muli %a9, %x : i32  cf.br ^b8(%v8 : i32)
^b10(%a10: i32): %v9 = arith.muli %a10, %x : i32  cf.br ^b9(%v9 : i32)
^b11(%a11: i32): %v10 = arith.muli %a11, %x : i32  cf.br ^b10(%v10 : i32)
^b12(%a12: i32): %v11 = arith.muli %a12, %x : i32  cf.br ^b11(%v11 : i32)
^b13(%a13: i32): %v12 = arith.muli %a13, %x : i32  cf.br ^b12(%v12 : i32)
^b14(%a14: i32): %v13 = arith.muli %a14, %x : i32  cf.br ^b13(%v13 : i32)
^b15(%a15: i32): %v14 = arith.muli %a15, %x : i32  cf.br ^b14(%v14 : i32)
^b16(%a16: i32): %v15 = arith.muli %a16, %x : i32  cf.br ^b15(%v15 : i32)
^b17(%a17: i32): %v16 = arith.muli %a17, %x : i32  cf.br ^b16(%v16 : i32)
^b18(%a18: i32): %v17 = arith.muli %a18, %x : i32  cf.br ^b17(%v17 : i32)
^b19(%a19: i32): %v18 = arith.muli %a19, %x : i32  cf.br ^b18(%v18 : i32)
^b20(%a20: i32): %v19 = arith.muli %a20, %x : i32  cf.br ^b19(%v19 : i32)
^b21(%a21: i32): %v20 = arith.muli %a21, %x : i32  cf.br ^b20(%v20 : i32)
^b22(%a22: i32): %v21 = arith.muli %a22, %x : i32  cf.br ^b21(%v21 : i32)
^b23(%a23: i32): %v22 = arith.muli %a23, %x : i32  cf.br ^b22(%v22 : i32)
^b24(%a24: i32): %v23 = arith.muli %a24, %x : i32  cf.br ^b23(%v23 : i32)
^b25(%a25: i32): %v24 = arith.muli %a25, %x : i32  cf.br ^b24(%v24 : i32)
^b26(%a26: i32): %v25 = arith.muli %a26, %x : i32  cf.br ^b25(%v25 : i32)
^b27(%a27: i32): %v26 = arith.muli %a27, %x : i32  cf.br ^b26(%v26 : i32)
^b28(%a28: i32): %v27 = arith.muli %a28, %x : i32  cf.br ^b27(%v27 : i32)
^b29(%a29: i32): %v28 = arith.muli %a29, %x : i32  cf.br ^b28(%v28 : i32)
^b30(%a30: i32): %v29 = arith.muli %a30, %x : i32  cf.br ^b29(%v29 : i32)
^b31(%a31: i32): %v30 = arith.muli %a31, %x : i32  cf.br ^b30(%v30 : i32)
^b32(%a32: i32): %v31 = arith.muli %a32, %x : i32  cf.br ^b31(%v31 : i32)
^b33(%a33: i32): %v32 = arith.muli %a33, %x : i32  cf.br ^b32(%v32 : i32)
^b34(%a34: i32): %v33 = arith.muli %a34, %x : i32  cf.br ^b33(%v33 : i32)
^b35(%a35: i32): %v34 = arith.muli %a35, %x : i32  cf.br ^b34(%v34 : i32)
^b36(%a36: i32): %v35 = arith.muli %a36, %x : i32  cf.br ^b35(%v35 : i32)
^b37(%a37: i32): %v36 = arith.muli %a37, %x : i32  cf.br ^b36(%v36 : i32)
^b38(%a38: i32): %v37 = arith.muli %a38, %x : i32  cf.br ^b37(%v37 : i32)
^b39(%a39: i32): %v38 = arith.muli %a39, %x : i32  cf.br ^b38(%v38 : i32)
^b40(%a40: i32): %v39 = arith.muli %a40, %x : i32  cf.br ^b39(%v39 : i32)
^b41(%a41: i32): %v40 = arith.muli %a41, %x : i32  cf.br ^b40(%v40 : i32)
^b42(%a42: i32): %v41 = arith.muli %a42, %x : i32  cf.br ^b41(%v41 : i32)
^b43(%a43: i32): %v42 = arith.muli %a43, %x : i32  cf.br ^b42(%v42 : i32)
^b44(%a44: i32): %v43 = arith.muli %a44, %x : i32  cf.br ^b43(%v43 : i32)
^b45(%a45: i32): %v44 = arith.muli %a45, %x : i32  cf.br ^b44(%v44 : i32)
^b46(%a46: i32): %v45 = arith.muli %a46, %x : i32  cf.br ^b45(%v45 : i32)
^b47(%a47: i32): %v46 = arith.muli %a47, %x : i32  cf.br ^b46(%v46 : i32)
^b48(%a48: i32): %v47 = arith.muli %a48, %x : i32  cf.br ^b47(%v47 : i32)
^b49(%a49: i32): %v48 = arith.muli %a49, %x : i32  cf.br ^b48(%v48 : i32)
^b50(%a50: i32): %v49 = arith.muli %a50, %x : i32  cf.br ^b49(%v49 : i32)
^b51(%a51: i32): %v50 = arith.muli %a51, %x : i32  cf.br ^b50(%v50 : i32)
^b52(%a52: i32): %v51 = arith.muli %a52, %x : i32  cf.br ^b51(%v51 : i32)
^b53(%a53: i32): %v52 = arith.muli %a53, %x : i32  cf.br ^b52(%v52 : i32)
^b54(%a54: i32): %v53 = arith.muli %a54, %x : i32  cf.br ^b53(%v53 : i32)
^b55(%a55: i32): %v54 = arith.muli %a55, %x : i32  cf.br ^b54(%v54 : i32)
^b56(%a56: i32): %v55 = arith.muli %a56, %x : i32  cf.br ^b55(%v55 : i32)
^b57(%a57: i32): %v56 = arith.muli %a57, %x : i32  cf.br ^b56(%v56 : i32)
^b58(%a58: i32): %v57 = arith.muli %a58, %x : i32  cf.br ^b57(%v57 : i32)
^b59(%a59: i32): %v58 = arith.muli %a59, %x : i32  cf.br ^b58(%v58 : i32)
^b60(%a60: i32): %v59 = arith.muli %a60, %x : i32  cf.br ^b59(%v59 : i32)
^b61(%a61: i32): %v60 = arith.muli %a61, %x : i32  cf.br ^b60(%v60 : i32)
^b62(%a62: i32): %v61 = arith.muli %a62, %x : i32  cf.br ^b61(%v61 : i32)
^b63(%a63: i32): %v62 = arith.muli %a63, %x : i32  cf.br ^b62(%v62 : i32)
^b64(%a64: i32): %v63 = arith.muli %a64, %x : i32  cf.br ^b63(%v63 : i32)
^b65(%a65: i32): %v64 = arith.muli %a65, %x : i32  cf.br ^b64(%v64 : i32)
^b66(%a66: i32): %v65 = arith.muli %a66, %x : i32  cf.br ^b65(%v65 : i32)
^b67(%a67: i32): %v66 = arith.muli %a67, %x : i32  cf.br ^b66(%v66 : i32)
^b68(%a68: i32): %v67 = arith.muli %a68, %x : i32  cf.br ^b67(%v67 : i32)
^b69(%a69: i32): %v68 = arith.muli %a69, %x : i32  cf.br ^b68(%v68 : i32)
}
