/* The sampler's machine-mode CSRs, and the handler's buffer. For C and assembly. */
#ifndef TEASIM_WORKLOADS_SAMPLER_SAMPLER_H
#define TEASIM_WORKLOADS_SAMPLER_SAMPLER_H

#define CSR_PERIOD 0x7c0     /* 0 is off */
#define CSR_STATUS 0x7c1     /* weight << 16 | state << 4 | addresses */
#define CSR_SIGNATURES 0x7c2 /* 16 bits for each address */
#define CSR_ADDRESS 0x7c4    /* the first of four */
#define SAMPLE_INTERRUPT 16

#define SAMPLE_BYTES 48 /* the status, the signatures and four addresses */
#define MOST_SAMPLES 65536

#endif
