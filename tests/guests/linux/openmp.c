/* A reduction, a barrier and a critical section on three threads. */
#include <stdio.h>

int main(void) {
    long sum = 0, arrivals = 0;
#pragma omp parallel num_threads(3)
    {
#pragma omp for reduction(+ : sum) schedule(dynamic, 100)
        for (long i = 0; i < 2000; i++) sum += i * i % 7;
#pragma omp critical
        arrivals += sum;
    }
    printf("%ld %ld\n", sum, arrivals);
}
