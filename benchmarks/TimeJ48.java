import java.io.FileReader;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Prints the best time, in seconds, of growing and pruning J48 in a JVM that has warmed up. */
public class TimeJ48 {
    public static void main(String[] arguments) throws Exception {
        Instances table = new Instances(new FileReader(arguments[0]));
        table.setClassIndex(table.numAttributes() - 1);
        long best = Long.MAX_VALUE;
        for (int run = 0; run < 6; run++) {
            long start = System.nanoTime();
            new J48().buildClassifier(table);
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.println(best / 1e9);
    }
}
